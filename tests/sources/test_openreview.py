"""OpenReview's stand-in, which expects what its own client sends."""

import json

import pytest

from paperreader.sources import openreview_session
from paperreader.system.progress import SILENT
from tests.pdfs import one_page_pdf
from tests.servers import (
    CODE,
    PASSWORD,
    TOKEN,
    Reply,
    note,
    old_note,
    openreview_routes,
    review_thread,
)

VENUE = "ICLR.cc/2026/Workshop/Tides"
SYNC = ("sync", VENUE, "--from", "openreview")


def submissions(count):
    facts = {
        "venueid": VENUE,
        "venue": "Tides@ICLR Oral",
        "TLDR": "Short.",
        "primary_area": "seas",
        "keywords": ["moon"],
    }
    return [
        note(f"Note{n:06}", facts | {"title": f"Tide {n}", "authors": ["Ada Test"]})
        for n in range(count)
    ]


@pytest.fixture
def api_1(server, login, monkeypatch):
    """Serves notes from API 1, of which API 2 knows nothing."""
    monkeypatch.delenv("PAPERREADER_OPENREVIEW_URL")
    monkeypatch.setitem(openreview_session.APIS, 2, server.url)
    monkeypatch.setitem(openreview_session.APIS, 1, f"{server.url}/old")
    server.routes |= openreview_routes([])
    return lambda notes: server.routes.update(openreview_routes(notes, prefix="/old"))


def test_a_venue_in_pages_with_no_secret_kept(server, login, shell, library, home):
    server.routes |= openreview_routes(submissions(2100))
    result = shell(*SYNC)
    assert "2,100 added" in result.stdout
    paper = library.get("Note002099")
    assert (paper.venue, paper.decision, paper.area, paper.tldr, paper.keywords) == (
        "ICLR Workshop Tides",
        "oral",
        "seas",
        "Short.",
        ("moon",),
    )
    written = result.output.encode() + b"".join(
        path.read_bytes() for path in home.rglob("*") if path.is_file()
    )
    assert PASSWORD.encode() not in written and TOKEN.encode() not in written


def test_a_wrong_password(server, login, shell, monkeypatch):
    server.routes |= openreview_routes([])
    monkeypatch.setenv("OPENREVIEW_PASSWORD", "wrong-secret")
    message = shell(*SYNC, code=1).stderr
    assert "refused the login" in message and "wrong-secret" not in message


@pytest.mark.parametrize(
    ("typed", "code", "said"),
    [(CODE, 0, "1 added"), ("0", 1, "Invalid code"), (None, 1, "two-factor code")],
)
@pytest.mark.parametrize("method", ["totp", "emailOtp"])
def test_a_two_factor_account(server, login, shell, typed, code, said, method):
    server.routes |= openreview_routes(submissions(1), two_factor=method)
    assert said in shell(*SYNC, code=code, input=typed and f"{typed}\n").output
    assert ("/mfa/challenge" in [one.path for one in server.requests]) == (method == "emailOtp")


def test_a_passkey_is_left_to_openreviews_own_client(server, login, shell):
    server.routes |= openreview_routes([], two_factor="passkey")
    assert "passkey" in shell(*SYNC, code=1).stderr


def test_the_password_follows_no_redirect(server, login, shell):
    server.routes["/login"] = Reply(status=307, headers={"Location": "/elsewhere"})
    shell(*SYNC, code=1)
    assert [request.path for request in server.requests] == ["/login"]


def test_too_many_requests_are_retried_then_explained(server, login, shell):
    server.routes |= openreview_routes(submissions(1))
    listing, limit = (
        server.routes["/notes"],
        Reply({"name": "RateLimitError", "status": 429}, 429, {"Retry-After": "1"}),
    )
    refusals = [limit]
    server.routes["/notes"] = lambda request: refusals.pop() if refusals else listing(request)
    assert shell(*SYNC).stdout == f"{VENUE}: 1 added, 0 updated, 0 unchanged, 0 skipped.\n"
    server.routes["/notes"] = limit
    assert "too many requests" in shell(*SYNC, code=1).stderr


def test_the_browser_check_is_not_retried(server, stocked, shell):
    server.routes |= openreview_routes([])
    message = shell("show", "Kelp000001", "--reviews", code=1).stderr
    assert all(
        part in message for part in ("browser check", "OPENREVIEW_USERNAME", "forum?id=Kelp000001")
    )
    assert len(server.requests) == 1


def test_a_browser_check_that_comes_as_a_page(server, shell):
    server.routes["/notes"] = b"<!DOCTYPE html><title>Verifying</title>"
    assert "browser check" in shell(*SYNC, code=1).stderr and len(server.requests) == 1


def test_an_expired_token_is_replaced_by_one_new_login(server, login, workspace):
    server.routes |= openreview_routes(review_thread("Kelp000001"))
    workspace.login.token = "an hour old"
    assert workspace.online.fetcher.reviews(workspace.views.find("Kelp000001"), SILENT)
    assert [request.path for request in server.requests] == ["/notes", "/login", "/notes"]
    assert workspace.login.token == TOKEN


@pytest.mark.parametrize("headers", [{"Retry-After": "1808"}, {}])
def test_a_lockout_is_reported_and_not_slept_through(server, shell, headers):
    message = "Too many requests. Please try again in 30 minutes and 8 seconds"
    server.routes["/notes"] = Reply({"name": "RateLimitError", "message": message}, 429, headers)
    assert "in 31 minutes" in shell(*SYNC, code=1).stderr and len(server.requests) == 1


@pytest.mark.parametrize(
    ("name", "id", "venue"),
    [
        ("aistats2025", "aistats.org/AISTATS/2025/Conference", "AISTATS"),
        ("emnlp2023", "EMNLP/2023/Conference", "EMNLP"),
        ("corl2024", "robot-learning.org/CoRL/2024/Conference", "CoRL"),
        ("www2025", "ACM.org/TheWebConf/2025/Conference", "WWW"),
        ("iclr2017", "ICLR.cc/2017/conference", "ICLR"),
    ],
)
def test_each_venue_has_its_own_id(server, login, shell, library, name, id, venue):
    bibtex = "@inproceedings{a, title={Tide}, booktitle={The Tenth Meeting}, year={2025}}"
    content = {"title": "Tide", "venueid": id, "_bibtex": bibtex}
    server.routes |= openreview_routes([note("Tide000001", content)])
    shell("sync", name, "--from", "openreview")
    paper = library.get("Tide000001")
    assert (paper.venue, paper.reference["container-title"]) == (venue, "The Tenth Meeting")


def test_an_id_that_is_not_known_is_not_guessed(server, shell):
    assert "is not known" in shell("sync", "icra2024", "--from", "openreview", code=1).stderr
    assert server.requests == []


def test_api_1_lists_what_was_turned_down_too(api_1, shell, library):
    group = "ICLR.cc/2023/Conference"
    labels = ["ICLR 2023 notable top 5%", "Submitted to ICLR 2023", "ICLR 2023 Invite to Workshop"]
    api_1(
        [
            old_note(
                f"Tide00000{n}", {"title": f"Tide {n}", "venueid": group, "venue": label}, group
            )
            for n, label in enumerate(labels)
        ]
    )
    result = shell("sync", "iclr2023", "--from", "openreview")
    assert "1 added" in result.stdout and "Left out 2 submissions" in result.stderr
    assert library.get("Tide000000").decision == "oral"


def decided_in_replies(verdicts):
    for n, verdict in enumerate(verdicts):
        yield old_note(f"Tide00000{n}", {"title": f"Tide {n}", "authors": ["Ada Test"]})
        yield old_note(
            f"m{n}", {"recommendation": verdict}, kind="Meta_Review", forum=f"Tide00000{n}"
        )


def test_years_with_no_venueid(api_1, shell, library):
    api_1(list(decided_in_replies(["Accept (Poster)", "Reject", "Invite to Workshop Track"])))
    assert "1 added" in shell("sync", "iclr2019", "--from", "openreview").stdout
    assert "@inproceedings" in library.cite(["Tide000000"])


@pytest.mark.parametrize("count", [2, 7])
def test_old_papers_by_id_come_with_their_decisions(api_1, shell, library, count):
    api_1(list(decided_in_replies(["Accept (Oral)", *["Reject"] * (count - 1)])))
    assert f"{count} added" in shell("add", *(f"Tide00000{n}" for n in range(count))).stderr
    assert [library.get(f"Tide00000{n}").decision for n in (0, 1)] == ["oral", "rejected"]


def test_an_old_papers_pdf_is_asked_of_api_1(api_1, server, stocked, shell):
    server.routes["/old/pdf"] = one_page_pdf("Kelp")
    assert shell("pdf", "Kelp000001").stdout.endswith("muller2026kelp.pdf\n")


def test_reviews_are_ordered_rendered_and_kept(server, login, stocked, shell):
    server.routes |= openreview_routes(review_thread("Kelp000001"))
    assert "Bounds of 𝒪(n²)." in shell("show", "Kelp000001", "--reviews").stdout
    server.reset()
    reviews = json.loads(shell("show", "Kelp000001", "--reviews", "--json").stdout)["reviews"]
    assert [post["kind"] for post in reviews] == ["decision", "meta-review", "review", "reply"]
    assert reviews[2]["fields"]["Rating"] == "6: marginally above" and server.requests == []
