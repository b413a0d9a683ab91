"""A conference of 400 papers: early rejection, a second round, a meeting, a shepherded paper."""

import re

from playwright.sync_api import expect

from benchmarks import simulate
from fairchair.site.demo.authors import invented_pdf
from tests.browser.site import assert_usable, fill, follow, press, tab
from tests.support.installation import Client

PAPERS = 400
SIZES = {"chair": "desktop", "ada": "phone", "bob": "desktop", "ann": "phone"}


def after_the_first_round(site, open_page):
    """Return each person's page, and the chair's REST client."""
    people = site.sign_in(*(f"{name}@example.org" for name in SIZES))
    rest = Client(site.url, people["chair@example.org"][0])
    rest.create(accept=PAPERS // 4, max_load=3, referees_ask_authors=True)
    rest.outcome_of(rest.upload("\n".join(simulate.lines(PAPERS))))
    for name in ("ada", "bob"):
        rest("post", "referees/", {"email": f"{name}@example.org", "name": name.title()})
    rest.ranking()
    pages = [open_page(size) for size in SIZES.values()]
    for page, (_, session) in zip(pages, people.values(), strict=True):
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
        page.goto(f"{site.url}/c/conf/" if page is not pages[-1] else site.url)
    return *pages, rest


def reject_early_and_go_on(chair):
    tab(chair, "Reject early")
    offer = chair.get_by_role("button", name=re.compile(r"Reject \d+ papers"))
    offered = int(offer.inner_text().split()[1])
    assert offered > 0.3 * PAPERS
    follow(chair, "Keep")
    assert_usable(chair)
    press(chair, f"Reject {offered - 1} papers")
    press(chair, "Confirm")
    tab(chair, "Rounds")
    fill(chair, "Start the round", **{"Reviews for each paper, in all": "5"})
    press(chair, "Confirm")
    expect(chair.get_by_role("link", name=f"{PAPERS - offered + 1} in this round")).to_be_visible()


def score(referee, value):
    referee.get_by_role("group", name="Score").get_by_label(value, exact=True).check()
    press(referee, "Submit the")


def take_the_next_review(referee):
    press(referee, "Next review")
    expect(referee.get_by_role("button", name="Hand it back")).to_be_visible()
    paper = referee.url.split("/")[-3]
    score(referee, "6")
    return paper


def tell(chair, site, paper, kind):
    chair.goto(f"{site.url}/c/conf/release/?kind={kind}&q={paper}")
    press(chair, "Release to the authors of 1 paper")
    expect(chair.get_by_role("status").get_by_text("can now see it")).to_be_visible()


def meet(chair, ada, bob, wall, site, papers):
    """Discuss Ada's paper, with which Bob is in conflict, and then Bob's."""
    chair.goto(f"{site.url}/c/conf/live/start/?among=ticked&documents={'&documents='.join(papers)}")
    fill(chair, "Start the meeting", Minutes_for_each_paper="2")
    wall.goto(f"{site.url}/c/conf/live/?room")
    for referee in (ada, bob):
        referee.goto(f"{site.url}/c/conf/")
        follow(referee, "meeting is under way")
    expect(bob.get_by_role("heading", name="Please leave the room")).to_be_visible()
    expect(wall.get_by_role("heading", name="Please leave the room: Bob")).to_be_visible()
    press(chair, "They have left")
    expect(wall.get_by_role("heading", name="On engines")).to_be_visible()
    press(chair, "Call a vote")
    press(ada, "Vote to accept")
    expect(chair.locator(".tally")).to_contain_text("1 accept")
    expect(ada.get_by_role("timer")).to_have_text(re.compile(r"1:\d\d|2:00"))
    for page in (chair, ada, wall):
        assert_usable(page)
    press(chair, "Accept on conditions")
    if chair.get_by_label("Reason").count():  # if the paper is just below the cut
        chair.get_by_label("Reason").fill("The room’s vote")
        press(chair, "Confirm")
    expect(chair.get_by_text("99 places left")).to_be_visible()

    bob.context.set_offline(True)
    expect(bob.get_by_text("The connection is lost")).to_be_visible()
    press(chair, "Next")
    expect(ada.get_by_role("heading", name="item 2 of 2")).to_be_visible()
    bob.context.set_offline(False)
    expect(bob.locator("#sitting").get_by_text("Please come back in")).to_be_visible()
    press(chair, "End")
    expect(ada.get_by_role("heading", name="No meeting is under way")).to_be_visible()


def shepherd(chair, ada, ann, site, paper):
    chair.goto(f"{site.url}/c/conf/papers/{paper}/")
    chair.get_by_text("Change who has them").click()
    fill(chair, "Save the shepherd", Shepherd="ada@example.org")
    expect(chair.locator("dd", has_text="Ada")).to_be_visible()
    follow(chair, "Write the meta-review")
    fill(chair, "Save", Summary="Prove the lemma")
    tell(chair, site, paper, "decisions")
    ann.reload()
    follow(ann, "Send the revision")
    expect(ann.get_by_text("Prove the lemma")).to_be_visible()
    pdf = {"name": "new.pdf", "mimeType": "application/pdf", "buffer": invented_pdf("New").read()}
    ann.get_by_label("PDF", exact=True).set_input_files(pdf)
    fill(ann, "Send the revision", Title="On proved engines", **{"Your letter (required)": "Done"})
    expect(ann.get_by_text("Your revision is in")).to_be_visible()

    ada.goto(f"{site.url}/c/conf/")
    follow(ada, "Score it again")
    expect(ada.locator("ins")).to_have_text("proved")
    assert_usable(ada)
    score(ada, "9")
    follow(ada, "On proved engines")
    press(ada, "Approve the revision")
    expect(ada.get_by_text("Approved", exact=True)).to_be_visible()
    ada.get_by_label("The authors too").check()
    fill(ada, "Comment to the authors", Add_a_comment="Is it tight?")
    expect(ada.get_by_text("The authors read this thread")).to_be_visible()
    ann.reload()
    fill(ann, "Send the answer", Your_answer="It is")
    expect(ann.get_by_text("Your answer is sent")).to_be_visible()
    chair.goto(f"{site.url}/c/conf/papers/{paper}/")
    expect(chair.get_by_role("main")).to_contain_text(
        re.compile("1 of . referees has.*It is", re.S)
    )


def test_two_rounds_with_early_rejection_a_meeting_and_a_revision(fresh_site, open_page):
    chair, ada, bob, ann, rest = after_the_first_round(fresh_site, open_page)
    reject_early_and_go_on(chair)
    papers = [take_the_next_review(referee) for referee in (ada, bob)]
    hers = papers[0]
    assert hers != papers[1]
    rest("patch", f"documents/{hers}/", {"title": "On engines", "authors": "Ann <ann@example.org>"})
    rest("post", "conflicts/", {"document": hers, "referee": "bob@example.org"})

    tell(chair, fresh_site, hers, "reviews")
    ann.goto(f"{fresh_site.url}/c/conf/submissions/{hers}/")
    follow(ann, "Respond to the reviews")
    ann.get_by_label("Your response").fill("See the appendix")
    press(ann, "Send the response")
    expect(ann.get_by_text("Your response is sent")).to_be_visible()

    tab(chair, "Decision names")
    press(chair, "Add “Accept on conditions”")
    expect(chair.get_by_text("is saved")).to_be_visible()
    meet(chair, ada, bob, chair.context.new_page(), fresh_site, papers)
    shepherd(chair, ada, ann, fresh_site, hers)
