"""Loopback stand-ins for the services, as unkind as they are reported to be."""

import hashlib
import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape
from zlib import crc32

from paperreader.domain.model import REPOSITORY, REVISION

EVENTS = "/static/virtual/data/iclr-2026-orals-posters.json"
ABSTRACTS = "/static/virtual/data/iclr-2026-abstracts.json"
COPILOT = "/iclr/iclr2026.json"
FORUM = "https://openreview.net/forum?id="
MAIN_TRACK = "https://openreview.net/group?id=ICLR.cc/2026/Conference"


@dataclass
class Reply:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_off: bool = False
    stall: float = 0


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    body: object
    sender: str


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        self.server.times.append(time.monotonic())
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(address.query))
        body, sender = sent and json.loads(sent), self.client_address[0]
        request = Request(address.path, query, dict(self.headers), body, sender)
        self.server.requests.append(request)
        route = self.server.routes.get(unquote(address.path), Reply(status=404))
        reply = route(request) if callable(route) else route
        with suppress(OSError):
            self._send(reply if isinstance(reply, Reply) else Reply(reply))

    do_POST = do_HEAD = do_GET

    def _send(self, reply):
        is_json = not isinstance(reply.body, bytes)
        body = json.dumps(reply.body).encode() if is_json else reply.body
        etag = f'"{crc32(body)}"'
        unchanged = reply.status == 200 and self.headers.get("If-None-Match") == etag
        self.server.statuses.append(304 if unchanged else reply.status)
        self.send_response(self.server.statuses[-1])
        kind = "application/json" if is_json else "text/html"
        headers = {"ETag": etag, "Content-Type": kind, "Content-Length": len(body)}
        for name, value in (headers | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        if not unchanged and self.command != "HEAD":
            self.wfile.write(body[: len(body) // 2])
            time.sleep(reply.stall)
            self.wfile.write(b"" if reply.cut_off else body[len(body) // 2 :])

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """`routes` maps a path to a Reply, to JSON, or to a function of the Request."""

    block_on_close = False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.reset()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reset(self):
        self.routes, self.requests, self.statuses, self.times = {}, [], [], []

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


def site_files(papers):
    """The site's two files for some papers. Each oral is listed twice, as on the real site."""
    events, abstracts = [], {}
    for number, paper in enumerate(papers, 1):
        is_oral = "Oral" in paper["venue"]
        event = {
            "id": number,
            "name": paper["title"].replace("&", "&amp;"),
            "authors": [{"fullname": name, "institution": "Test"} for name in paper["authors"]],
            "decision": "Accept (Oral)" if is_oral else "Accept (Poster)",
            "eventtype": "Poster",
            "topic": paper.get("area"),
            "paper_url": paper["url"],
            "virtualsite_url": f"/virtual/2026/poster/{number}",
            "sourceurl": paper.get("sourceurl", MAIN_TRACK),
            "visible": True,
            "related_events_ids": [number + 100_000] * is_oral,
        }
        events.append(event | paper.get("poster", {}))
        if is_oral:
            talk = {"id": number + 100_000, "eventtype": "Oral", "related_events_ids": [number]}
            events.append(
                event
                | talk
                | {"paper_url": f"{FORUM}2026-Oral--{number}-5e1f"}
                | paper.get("talk", {})
            )
        abstracts[str(number)] = paper["abstract"]
    return {EVENTS: {"count": len(events), "next": None, "results": events}, ABSTRACTS: abstracts}


def copilot_files(rows, path=COPILOT):
    """A large list, as GitHub gives it: a Git LFS pointer, and the file on another host."""
    data = rows if isinstance(rows, bytes) else json.dumps(rows).encode()
    digest = hashlib.sha256(data).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {len(data)}\n"
    return {path: pointer.encode(), f"/media{path}": data}


def preprint(id, title, abstract="We count herons.", authors=("Ada Test",), **facts):
    return {"id": id, "title": title, "abstract": abstract, "authors": authors, **facts}


_ARXIV = 'xmlns:arxiv="http://arxiv.org/schemas/atom"'


def arxiv_day(papers, day="Fri, 11 Dec 2026 00:00:00 -0500"):
    items = "".join(
        f"<item><title>{escape(one['title'])}</title><link>https://arxiv.org/abs/{one['id']}</link>"
        f"<description>arXiv:{one['id']}v2 Announce Type: {one.get('kind', 'new')} \n"
        f"Abstract: {escape(one['abstract'])}</description><category>cs.LG</category>"
        f"<pubDate>{day}</pubDate>"
        f"<arxiv:announce_type>{one.get('kind', 'new')}</arxiv:announce_type>"
        f"<dc:creator>{escape(', '.join(one['authors']))}</dc:creator></item>"
        for one in papers
    )
    return (
        f'<?xml version="1.0"?><rss {_ARXIV} xmlns:dc="http://purl.org/dc/elements/1.1/" '
        f'version="2.0"><channel><title>cs.LG</title>{items}</channel></rss>'
    ).encode()


def atom_feed(entries, total=None):
    names = 'xmlns="http://www.w3.org/2005/Atom" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/"'
    count = "" if total is None else f"<opensearch:totalResults>{total}</opensearch:totalResults>"
    return f'<?xml version="1.0"?><feed {_ARXIV} {names}>{count}{entries}</feed>'.encode()


def atom_entry(one):
    authors = "".join(f"<author><name>{name}</name></author>" for name in one["authors"])
    doi = f"<arxiv:doi>{one['doi']}</arxiv:doi>" if "doi" in one else ""
    return (
        f"<entry><id>http://arxiv.org/abs/{one['id']}v3</id>{authors}{doi}"
        f"<title>{escape(one['title'])}</title><summary> {escape(one['abstract'])}</summary>"
        '<published>2024-01-09T10:00:00Z</published><arxiv:primary_category term="cs.CV"/>'
        "</entry>"
    )


def arxiv_api(papers):
    def query(request):
        if phrase := request.query.get("search_query", "").removeprefix("ti:").strip('"'):
            return atom_feed(
                "".join(atom_entry(one) for one in papers if phrase[:9] in one["title"])
            )
        ids = request.query["id_list"].split(",")
        if bad := next((id for id in ids if id.startswith("nowhere/")), None):
            error = f"<title>Error</title><summary>incorrect id format for {bad}</summary>"
            return Reply(
                atom_feed(f"<entry><id>https://arxiv.org/api/errors</id>{error}</entry>"), 400
            )
        found = [one for one in papers if one["id"] in ids]
        return atom_feed(
            "".join(map(atom_entry, found[: int(request.query.get("max_results", 10))]))
        )

    return {"/api/query": query}


def doi_routes(*works):
    """A redirect to the agency, which gives data only to those who ask for it."""

    def agency(work):
        return lambda request: work if "csl+json" in request.headers["Accept"] else b"<html>"

    routes = {}
    for number, work in enumerate(works):
        routes[f"/{work['DOI'].lower()}"] = Reply(status=302, headers={"Location": f"/w{number}"})
        routes[f"/w{number}"] = agency(work)
    return routes


PASSWORD, TOKEN, CODE = "hunter-secret", "token-secret", "123456"


def note(id, content, forum=None, kind="Submission", signature="Authors", replyto=None):
    group = "ICLR.cc/2026/Conference"
    return {
        "id": id,
        "forum": forum or id,
        "replyto": replyto or forum,
        "invitations": [f"{group}/-/{kind}"],
        "signatures": [f"{group}/{signature}"],
        "content": {name: {"value": value} for name, value in content.items()},
    }


def old_note(id, content, group="ICLR.cc/2019/Conference", kind="Blind_Submission", forum=None):
    """As API 1 has it."""
    facts = {"id": id, "forum": forum or id, "replyto": forum, "content": content}
    return facts | {"invitation": f"{group}/-/{kind}", "signatures": [group]}


def openreview_routes(notes, two_factor=False, prefix=""):
    """What openreview-py's clients send and expect. Any token but the last login's has expired."""
    session = {"token": TOKEN, "user": {"profile": {"id": "~Test_User1"}}}

    def refusal(status, name, message):
        return Reply({"name": name, "message": message, "status": status}, status)

    def login(request):
        if request.body["password"] != PASSWORD:
            return refusal(400, "Error", "Invalid username or password")
        pending = {"mfaPending": True, "mfaPendingToken": "pending", "mfaMethods": [two_factor]}
        return pending if two_factor else session

    def verify(request):
        return session if request.body["code"] == CODE else refusal(400, "Error", "Invalid code")

    def is_wanted(one, request):
        query, venue = request.query, one["content"].get("venueid", "")
        venue = venue["value"] if isinstance(venue, dict) else venue
        return one["id"] > query.get("after", "") and (
            one["id"] in (request.body["ids"] if request.body else [query.get("id")])
            or one["forum"] == query.get("forum")
            or one.get("invitation", "") == query.get("invitation")
            or query.get("content.venueid") == venue
        )

    def listing(request):
        if not (token := request.headers.get("Authorization")):
            return refusal(403, "ChallengeRequiredError", "Challenge verification required")
        if token != f"Bearer {TOKEN}":
            return refusal(401, "TokenExpiredError", "Token has expired. Please log in again.")
        found = sorted((one for one in notes if is_wanted(one, request)), key=lambda one: one["id"])
        if "id" in request.query and not found:
            return refusal(404, "NotFoundError", "The Note was not found")
        if request.query.get("details") == "directReplies":
            found = [
                one
                | {"details": {"directReplies": [n for n in notes if n["replyto"] == one["id"]]}}
                for one in found
            ]
        return {"notes": found[: int(request.query.get("limit", 1000))], "count": len(found)}

    routes = {
        "/login": login,
        "/mfa/verify": verify,
        "/mfa/challenge": {},
        "/notes": listing,
        "/notes/search": listing,
    }
    return {prefix + path: route for path, route in routes.items()}


def review_thread(forum):
    review = {"summary": "Bounds of $\\mathcal{O}(n^2)$.", "rating": "6: marginally above"}
    return [
        note(forum, {"title": "The paper"}),
        note("a-reply", {"comment": "We **agree** [/b]."}, forum, "Official_Comment", replyto="b"),
        note("b", review | {"soundness": 3}, forum, "Official_Review", "Reviewer_xy12"),
        note("c", {"metareview": "Sound work."}, forum, "Meta_Review", "Area_Chair_1"),
        note("d", {"decision": "Accept (Oral)"}, forum, "Decision", "Program_Chairs"),
    ]


def serve_model(server, files, **named):
    for name, data in files.items():
        headers = {"X-Repo-Commit": REVISION}
        server.routes[f"/{REPOSITORY}/resolve/{REVISION}/{name}"] = Reply(
            data, headers=headers, **named
        )
