import csv
import io
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from markdown_it import MarkdownIt

from tests.host.readers import running_reader, server_events, wait_for

ONE = {"sun": 1, "earth": 0}


def test_a_fresh_folder_is_ready_for_a_call_and_a_draw(reader):
    assert reader.players.get("/api/health").json() == {"camera": "ok", "panel": "ok", "journal": "ok"}
    call = reader.do("POST", "calls", {"kind": "task", "difficulty": "easy", "talent": True, "note": "Ice"})
    assert (call["draw"], call["need"], call["chance"]) == (3, 1, 17 / 19)
    draw = reader.do("POST", "draws", {"sun": 1, "earth": 2})
    assert (draw["id"], draw["source"], draw["success"], draw["call"]["id"]) == (
        1,
        "manual",
        True,
        call["id"],
    )
    assert reader.players.get("/api/draws").json() == {"draws": [draw]}


def test_draws_are_listed_in_pages_without_the_voided(reader):
    for _ in range(5):
        reader.do("POST", "draws", ONE)
    assert reader.do("DELETE", "draws/3")["status"] == "void"
    assert reader.do("PATCH", "draws/4", {"sun": 0, "earth": 2})["success"] is False

    def ids(query):
        return [draw["id"] for draw in reader.do("GET", f"draws?{query}")["draws"]]

    assert ids("after=1&limit=2") == [2, 4]
    assert ids("after=1&limit=2&all=true") == [2, 3]
    assert ids("before=5&newest_first=true") == [4, 2, 1]


MISTAKES = [
    ("POST", "draws", {"sun": -1, "earth": 2}, 422, "sun"),
    ("POST", "draws", {"sun": 0, "earth": 0}, 422, "at least one stone"),
    ("POST", "draws", {"sun": 11, "earth": 0}, 422, "cannot give 11 Sunstones"),
    ("POST", "draws", {"sun": True, "earth": 0.5}, 422, "earth"),
    ("POST", "draws", {"sun": 1}, 422, "earth is missing"),
    ("PATCH", "draws/9", ONE, 404, "no draw 9"),
    ("GET", "draws?limit=1001", None, 422, "1000"),
    ("GET", f"draws?after={10**30}", None, 422, "after"),
    ("POST", "calls", {"kind": "task", "difficulty": "tricky"}, 422, "choose from routine"),
    ("POST", "calls", {"kind": "task", "talnet": True}, 422, "talnet is not known"),
    ("POST", "calls", {"kind": "dance"}, 422, "no kind 'dance'"),
    ("POST", "calls/odds", {"kind": "attack"}, 422, "nothing to attack"),
    ("POST", "actions", {"kind": "add_hunter", "name": " "}, 422, "visible character"),
    ("POST", "undo", None, 409, "nothing to undo"),
    ("PATCH", "table", {"sun": 0}, 422, "from 1 to 500"),
    ("POST", "campaigns", {"name": "x", "ruleset": "chess"}, 422, "no rule set"),
    ("GET", "export?format=md&night=7", None, 404, "no night 7"),
    ("PUT", "mock/tray", ONE, 409, "--camera mock"),
    ("POST", "setup/teach/sun", None, 409, "no picture"),
    ("POST", "draws/photo", {"not": "a photo"}, 422, "picture"),
]


def test_a_mistake_gets_a_sentence_and_changes_nothing(reader):
    before = reader.view()
    for method, path, body, status, words in MISTAKES:
        response = reader.gm.request(method, f"/api/{path}", json=body)
        assert (response.status_code, words in response.json()["detail"]) == (status, True), response.text
    assert reader.view() == before


def test_a_key_makes_one_draw_from_many_tries_and_across_a_restart(tmp_path):
    def post(reader):
        return reader.do("POST", "draws", ONE, headers={"Idempotency-Key": "one tap"})

    with running_reader(tmp_path, camera="none") as reader, ThreadPoolExecutor(4) as pool:
        draws = list(pool.map(post, [reader] * 8))
    with running_reader(tmp_path, camera="none") as reader:
        assert [post(reader)] * 8 == draws
        assert len(reader.do("GET", "draws")["draws"]) == 1


def test_events_resume_without_a_gap(reader):
    with reader.players.stream("GET", "/api/events") as stream:
        reader.do("POST", "draws", ONE)
        last, name, data = next(server_events(stream))
    assert (name, data["draws"][0]["sun"]) == ("draw", 1)
    for _ in range(30):
        reader.do("POST", "draws", ONE)
    with reader.players.stream("GET", "/api/events", headers={"Last-Event-ID": last}) as stream:
        reader.do("POST", "draws", ONE)
        events = list(islice(server_events(stream), 31))
    assert [int(id) for id, _, _ in events] == list(range(int(last) + 1, int(last) + 32))
    assert [data["draws"][0]["id"] for _, _, data in events] == list(range(2, 33))
    with reader.players.stream("GET", "/api/events?after=999") as stream:
        assert next(server_events(stream))[1] == "reset"


def test_two_screens_get_the_same_change_each_with_what_it_may_see(reader):
    address = "/api/events?view=true"
    with (
        reader.gm.stream("GET", address) as console,
        reader.gm.stream("GET", f"{address}&audience=players") as television,
    ):
        reader.do("POST", "calls", {"kind": "task", "difficulty": "hard", "secret": True})
        calls = [
            next(data["call"] for _, name, data in server_events(stream) if name == "view" and data["call"])
            for stream in (console, television)
        ]
    assert [call["draw"] for call in calls] == [2, None]


def test_play_goes_on_while_the_disk_fails_and_is_written_afterwards(reader, tmp_path):
    with sqlite3.connect(tmp_path / "journal.sqlite", isolation_level=None) as obstacle:
        obstacle.execute(
            "CREATE TRIGGER full BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'disk full'); END"
        )
        assert [reader.gm.post("/api/draws", json=ONE).status_code for _ in range(2)] == [202, 202]
        reader.do("PATCH", "draws/1", {"sun": 2})
        held = reader.do("GET", "draws")
        assert [draw["sun"] for draw in held["draws"]] == [2, 1]
        assert "not being saved (disk full)" in reader.do("GET", "health")["journal"]
        obstacle.execute("DROP TRIGGER full")
        wait_for(lambda: reader.view()["saved"])
        types = [type for (type,) in obstacle.execute("SELECT type FROM events ORDER BY seq")]
    obstacle.close()
    assert (types, reader.do("GET", "draws")) == (["campaign", "draw", "draw", "correction"], held)


def test_names_stay_text_in_every_export(reader):
    names = ["<script>", "=1+1", "Þóra 🦣", "*[a](b)*", '@x,"y"']
    for name in names:
        reader.do("POST", "actions", {"kind": "add_hunter", "name": name})
        reader.do("POST", "calls", {"kind": "task", "hunter": name, "note": f"# {name}\n- <b>"})
        reader.do("POST", "draws", ONE)
    exports = {format: reader.players.get(f"/api/export?format={format}") for format in ("csv", "json", "md")}
    rows = list(csv.DictReader(io.StringIO(exports["csv"].content.decode("utf-8-sig"))))
    assert [row["hunter"] for row in rows] == ["<script>", "'=1+1", "Þóra 🦣", "*[a](b)*", '\'@x,"y"']
    assert not any(cell.startswith(("=", "@")) for row in rows for cell in row.values())
    assert [draw["call"]["actor"] for draw in exports["json"].json()["draws"]] == names
    html = MarkdownIt("commonmark").render(exports["md"].text)
    assert not any(tag in html for tag in ("<script", "<b>", "<a ", "<em>"))
    assert (html.count("<h1"), html.count("<ul")) == (1, 1)
    assert all(f"{name} succeeds." in html for name in ("&lt;script&gt;", "=1+1", "Þóra 🦣", "*[a](b)*"))


def test_the_audit_counts_confirmed_play_and_keeps_secrets(reader):
    reader.do("POST", "draws", {"sun": 2, "earth": 1})
    reader.do("DELETE", f"draws/{reader.do('POST', 'draws', ONE)['id']}")
    reader.do("PUT", "mode", {"mode": "practice"})
    reader.do("POST", "draws", ONE)
    reader.do("POST", "calls", {"kind": "task", "secret": True})
    reader.do("POST", "draws", ONE)
    assert [client.get("/api/audit").json()["bag"]["stones"] for client in (reader.gm, reader.players)] == [
        4,
        3,
    ]
