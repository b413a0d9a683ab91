"""A small conference with a supplement, orals and posters, from the call to the public list."""

import hashlib
import zipfile

from playwright.sync_api import expect

from fairchair.site.demo.authors import invented_pdf
from tests.browser.site import PASSWORD, assert_usable, fill, follow, press, tab


def choose_pdf(page, **options):
    content = invented_pdf("On engines", **options).read()
    page.get_by_label("PDF", exact=True).set_input_files(
        {"name": "engines.pdf", "mimeType": "application/pdf", "buffer": content}
    )
    return content


def downloaded(page, name):
    with page.expect_download() as download:
        follow(page, name)
    with zipfile.ZipFile(download.value.path()) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def open_the_call(chair, link):
    chair.goto(link)
    account = {"Your_name": "Chair", "Email_address": "chair@example.org"}
    fill(chair, "Make my account", **account, Choose_a_password=PASSWORD)
    follow(chair, "New conference")
    chair.get_by_label("A double-blind conference").check()
    fill(chair, "Create the conference", Name="Conf", Papers_to_accept="1")
    tab(chair, "Settings")
    follow(chair, "Call")
    chair.get_by_label("Submissions are open").check()
    limits = {"Submission_deadline": "2999-05-01T23:59", "Most_pages": "2"}
    fill(chair, "Save the call", Call_for_papers="Send us *engines*.", **limits)
    tab(chair, "Committee")
    fill(chair, "Invite", Email_addresses="Ada <ada@example.org>")
    return chair.get_by_label("link for ada@").input_value()


def submit(author, site):
    author.goto(f"{site.url}/c/conf/")
    expect(author.get_by_text("which is 2 May 2999 at 20:59 for you")).to_be_visible()
    assert_usable(author)
    follow(author, "Submit a paper")
    author.get_by_label("Email").fill("ann@example.org")
    author.get_by_label("Password").fill(PASSWORD)
    fill(author, "Sign up", Your_name="Ann Lee")
    author.get_by_label("Author’s name").nth(1).fill("Ben Bow")
    author.get_by_label("Move this author up").nth(1).click()
    fill(author, "Save a draft", Title="On engines")
    follow(author, "Finish and submit")

    choose_pdf(author, pages=3)
    supplement = {"name": "ann-lee.zip", "mimeType": "application/zip", "buffer": b"Code"}
    author.get_by_label("Supplement").set_input_files(supplement)
    fill(author, "Submit the paper", **{"Abstract (required)": "Typed with care"})
    expect(author.get_by_text("It has 3 pages, and the limit is 2.")).to_be_visible()
    content = choose_pdf(author, pages=2, author="Ann Lee")
    fill(author, "Submit the paper", Title="")
    expect(author.get_by_text("Give the paper a title.")).to_be_visible()
    author.context.set_offline(True)
    author.get_by_label("Title").fill("On engines")
    press(author, "Submit the paper")
    expect(author.get_by_text("The connection failed")).to_be_visible()
    author.context.set_offline(False)
    press(author, "Submit the paper")

    expect(author.get_by_text("The PDF’s metadata names Ann Lee")).to_be_visible()
    for kept in ("Typed with care", hashlib.sha256(content).hexdigest(), "Ben BowAnn Lee"):
        expect(author.get_by_role("main")).to_contain_text(kept)
    assert_usable(author)
    return content


def release(chair, what):
    tab(chair, "Tell authors")
    chair.get_by_label("What to release").select_option(what)
    press(chair, "Preview")
    follow(chair, "What they get")
    expect(chair.get_by_text("Dear Ann Lee")).to_contain_text("Needs a proof")
    assert_usable(chair)
    chair.get_by_role("main").get_by_role("link", name="Tell authors").click()
    press(chair, "Release to the authors of 1 paper")
    expect(chair.get_by_text("can now see it")).to_be_visible()


def test_a_conference_runs_from_the_call_to_the_public_list(fresh_site, open_page):
    chair, ada, author = open_page(), open_page(), open_page("phone", timezone_id="Asia/Tokyo")
    invitation = open_the_call(chair, fresh_site.links[0])
    content = submit(author, fresh_site)

    tab(chair, "Papers")
    follow(chair, "On engines")
    fill(chair, "Assign", A_committee_member="ada@example.org")
    ada.goto(invitation)
    fill(ada, "Make my account and join", Choose_a_password=PASSWORD)
    assert downloaded(ada, "Download my papers") == {
        "conf-1.pdf": content,
        "conf-1-supplement.zip": b"Code",
    }
    follow(ada, "On engines")
    ada.get_by_role("group", name="Score").get_by_label("4", exact=True).check()
    fill(ada, "Submit the review", Review="Needs a proof")
    expect(ada.get_by_text("All done")).to_be_visible()

    release(chair, "reviews")
    author.reload()
    follow(author, "Respond to the reviews")
    author.get_by_label("Your response").fill("See the appendix")
    expect(author.get_by_text("3 of 500 words")).to_be_visible()
    fill(author, "Send the response")
    expect(author.get_by_text("Your response is sent")).to_be_visible()
    follow(ada, "Revise")
    expect(ada.get_by_text("See the appendix")).to_be_visible()
    ada.get_by_role("group", name="Score").get_by_label("8", exact=True).check()
    press(ada, "Submit the changes")
    tab(chair, "Compare")
    follow(chair, "Since the response")
    expect(chair.get_by_role("row", name="On engines")).to_contain_text("4 → 8")

    follow(chair, "On engines")
    chair.get_by_label("Decision").select_option("poster")
    chair.get_by_role("button", name="Record", exact=True).click()
    release(chair, "decisions")
    author.reload()
    follow(author, "Upload the final version")
    final = choose_pdf(author, pages=4)
    fill(author, "Hand in the final version")
    expect(author.get_by_text("Your final version is in")).to_be_visible()
    tab(chair, "Accepted")
    assert downloaded(chair, "Download the files")["final/conf-1.pdf"] == final
    tab(chair, "Public list")
    chair.get_by_label("is public").check()
    press(chair, "Save the list")
    follow(chair, "/c/conf/programme/")
    expect(chair.get_by_role("article")).to_contain_text("On engines Poster")
