import hashlib
import json
import shutil
import zipfile

import pytest

from tests.site.deployments import Referee
from tests.support.installation import Client, Installation
from tests.support.paths import RELEASED


def contents(backup):
    """Every row and every file, in no order."""
    with zipfile.ZipFile(backup) as archive:
        return {
            name: sorted(
                json.dumps(json.loads(line), sort_keys=True) for line in archive.open(name)
            )
            if name.startswith("tables/")
            else archive.read(name)
            for name in archive.namelist()
            if name != "manifest.json"
        }


@pytest.fixture(scope="module")
def live(tmp_path_factory, prepared):
    """The demo, backed up while a referee was writing."""
    with Installation(tmp_path_factory.mktemp("live")) as site:
        prepared.demo(site.data)
        site.serve(command="demo")
        site.chair = Client(site.url, site.client("chair@example.org", "--admin").token)
        site.chair.create()
        site.backup = site.folder / "backup.zip"
        with Referee(site.chair) as site.referee:
            site.before = site.referee.acknowledged()
            site.run("backup", site.backup)
    return site


def test_a_running_site_moves_from_sqlite_to_postgresql_and_back_whole(
    live, postgresql, tmp_path, prepared
):
    assert set(live.referee.statuses) == {200}
    with Installation(tmp_path / "large", DATABASE_URL=postgresql.new_database()) as large:
        large.run("restore", live.backup)
        large.run("backup", second := tmp_path / "second.zip")
        assert contents(second) == contents(live.backup)
        assert sum(name.endswith(".pdf") for name in contents(second)) > 60

        large.serve()
        chair = Client(large.url, live.chair.token)
        kept, review = live.referee.kept(chair), chair("get", live.referee.path)
        assert live.before <= kept
        # Three tables that each write changes together, as of one moment.
        assert review["text"] == f"Private {len(kept) - 1}"
        assert chair("get", "log/?action=review.submitted")["count"] == len(kept)
        assert chair.ranking()["documents"][0]["mean"] == review["score"]
        assert chair("post", "documents/", {"title": "After the move"})["document"] == "2"
    small = Installation(tmp_path / "small")
    prepared.migrated(small.data)
    small.run("restore", second)
    small.run("backup", third := tmp_path / "third.zip")
    assert contents(third) == contents(live.backup)


def refusal(site, *arguments):
    done = site.run(*arguments, check=False)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)
    return done.stderr


def test_nothing_is_overwritten(live, tmp_path):
    assert "never overwrites" in refusal(live, "restore", live.backup)
    assert "never overwrites" in refusal(live, "backup", live.backup)
    assert "no site to back up" in refusal(Installation(tmp_path), "backup", tmp_path / "b.zip")
    assert live.backup.stat().st_mode & 0o077 == 0


def altered(backup, target, name, change):
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(target, "w") as copy:
        for each in source.namelist():
            copy.writestr(each, change(source.read(each)) if each == name else source.read(each))
    return target


def test_a_faulty_backup_is_refused_and_leaves_room_for_a_good_one(live, tmp_path, prepared):
    def newer(text):
        return json.dumps(json.loads(text) | {"version": 2})

    site, whole, faulty = Installation(tmp_path), live.backup.read_bytes(), tmp_path / "faulty.zip"
    prepared.migrated(site.data)
    faulty.write_bytes(whole[: len(whole) // 2])
    assert "not a whole fairchair backup" in refusal(site, "restore", faulty)
    altered(live.backup, faulty, "manifest.json", newer)
    assert "Upgrade first" in refusal(site, "restore", faulty)
    faulty.write_bytes(
        altered(live.backup, faulty, "", None).read_bytes().replace(b"Harsh", b"Marsh")
    )
    assert "damaged, in tables/" in refusal(site, "restore", faulty)
    altered(
        live.backup, faulty, "tables/conference_review.jsonl", lambda rows: rows.partition(b"\n")[2]
    )
    assert "rows are missing" in refusal(site, "restore", faulty)
    assert site.count("conference") == 0
    assert "3 conferences" in site.run("restore", live.backup).stderr


def test_serve_backs_up_before_it_migrates_and_that_backup_restores(live, tmp_path, prepared):
    shutil.copytree(live.data, tmp_path / "old" / "data")
    with Installation(tmp_path / "old") as old:
        old.python("manage.py", "migrate", "mfa", "0001")  # as if that app had been upgraded since
        old.serve()
        (backup,) = (old.data / "backups").iterdir()
        assert old.query("SELECT count(*) FROM django_migrations WHERE app = 'mfa'")[0][0] > 1
    with zipfile.ZipFile(backup) as archive:
        applied = json.loads(archive.read("manifest.json"))["migrations"]
    assert [name for app, name in applied if app == "mfa"] == ["0001_initial"]
    new = Installation(tmp_path / "new")
    prepared.migrated(new.data)  # empty, but ahead of the backup
    new.run("restore", backup)
    assert new.count("review") == old.count("review") > 0
    assert not (live.data / "backups").exists()


@pytest.mark.parametrize(("release", "conferences"), [("0.1", 1), ("0.2", 2)])
def test_a_backup_from_an_earlier_release_opens_whole(release, conferences, tmp_path):
    """Each is of that release's demo. Never make one again."""
    with Installation(tmp_path) as site:
        site.run("restore", RELEASED / f"{release}.zip")
        assert f"0 breaches in {conferences} conference" in site.run("verify").stderr
        site.serve()
        chair, author = (
            Client(site.url, site.client(email).token, "demo")
            for email in ("chris@example.org", "alex@authors.example")
        )
        assert (chair.ranking()["count"], chair("get", "reviews/")["count"]) == (60, 177)
        (decided, *_) = chair("get", "decisions/")["results"]
        assert chair("get", f"runs/{decided['run']}/")["count"] == 60
        papers = author("get", "submissions/")["results"]
        assert {paper["decision"] for paper in papers} == {"accept", "reject", None}
        for file in (version["file"] for paper in papers for version in paper["versions"]):
            content = author.send("get", f"files/{file['id']}/").content
            assert hashlib.sha256(content).hexdigest() == file["sha256"]


@pytest.mark.parametrize("release", ["0.1", "0.2"])
def test_a_conference_exported_by_an_earlier_release_imports_whole(release, tmp_path, prepared):
    export = RELEASED / f"{release}.fairchair.zip"
    site, command = Installation(tmp_path), ("import-conference", export, "chris@example.org")
    prepared.migrated(site.data)
    assert "Add --admin" in site.run(*command, check=False).stderr
    site.run(*command, "--admin")
    with zipfile.ZipFile(export) as archive:
        tables = json.loads(archive.read("conference.json"))
        pdfs = [archive.read(name) for name in archive.namelist() if name.endswith(".pdf")]
    for table in ("document", "review", "version", "release"):
        assert site.count(table) == len(tables[f"{table}s"]) > 0
    for table, key in (("paperrole", "roles"), ("publication", "publications")):
        assert site.count(table) == len(tables.get(key, []))
    assert sorted(path.read_bytes() for path in site.data.rglob("*.pdf")) == sorted(pdfs) != []


def test_verify_passes_on_the_demo_and_names_a_breach_with_its_remedy(live, tmp_path):
    assert "no site here" in refusal(Installation(tmp_path / "none"), "verify")
    shutil.copytree(live.data, tmp_path / "data")
    (lost := next((tmp_path / "data").rglob("*.pdf"))).unlink()
    done = Installation(tmp_path).run("verify", check=False)

    assert (done.returncode, "1 breach in 3 conferences" in done.stderr) == (1, True)
    assert f"{lost.name}, is missing or damaged.\n  Remedy:" in done.stdout


def test_a_backup_that_lacks_pdfs_says_so_in_its_exit_status(live, tmp_path):
    shutil.copytree(live.data, tmp_path / "data", ignore=shutil.ignore_patterns("files"))
    done = Installation(tmp_path).run("backup", tmp_path / "backup.zip", check=False)
    assert (done.returncode, "lacks 62 PDFs" in done.stderr) == (1, True)
