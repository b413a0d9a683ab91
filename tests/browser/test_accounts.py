"""One person with two addresses becomes one account, and one member with a name from a file."""

from playwright.sync_api import expect

from tests.browser.site import PASSWORD, assert_usable, fill, follow, press, tab


def test_a_person_merges_their_accounts_and_a_chair_their_places(fresh_site, open_page):
    rest = fresh_site.client("chair@example.org", "--admin")
    rest.create()
    scores = "paper,referee,score\n1,A. King,8\n1,ada@example.org,5\n2,A. King,3\n"
    rest.outcome_of(rest.upload(scores))
    links = rest("post", "invitations/", {"people": "ada@example.org\nada@home.example.org"})

    for invited in links:
        ada = open_page("phone")
        ada.goto(invited["link"])
        fill(ada, "Make my account", Your_name="Ada", Choose_a_password=PASSWORD)
        ada.goto(invited["link"])
        expect(ada.get_by_text("You need no link now")).to_be_visible()
        assert_usable(ada)

    ada.goto(f"{fresh_site.url}/account/")
    follow(ada, "Merge accounts")
    fill(ada, "Sign in to the account to keep")
    ada.get_by_label("Password").fill(PASSWORD)
    press(ada, "Confirm")
    ada.get_by_label("Email").fill("ada@example.org")
    ada.get_by_label("Password").fill(PASSWORD)
    press(ada, "Sign in")
    expect(ada.get_by_text("where you are twice")).to_be_visible()
    fill(ada, "Merge the accounts")
    ada.goto(f"{fresh_site.url}/account/")
    fill(ada, "Save", Your_name="Ada King")

    chair = open_page()
    chair.goto(
        fresh_site.run("link", "chair@example.org", "--port", fresh_site.url.split(":")[-1]).stdout
    )
    press(chair, "Sign in")
    tab(chair, "Committee")
    follow(chair, "Ada King")
    chair.get_by_label("Their other address").fill("A. King")
    fill(chair, "Preview a merge")
    chair.get_by_label("score 8").check()
    fill(chair, "Merge them")
    expect(chair.get_by_text("Also known as A. King, ada@home.example.org")).to_be_visible()
    assert [row["mean"] for row in rest("get", "ranking/?wait=20")["documents"]] == [8, 3]
