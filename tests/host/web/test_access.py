import json
import re

from stonebag.access import CODE_SECONDS, Access
from tests.host.command_line import stonebag
from tests.host.readers import running_reader

ONE = {"sun": 1, "earth": 0}


def test_only_pairing_can_be_posted_without_being_the_gm(reader):
    paths = reader.players.get("/openapi.json").json()["paths"]
    writes = [(method, path) for path, methods in paths.items() for method in methods if method != "get"]
    assert len(writes) > 25
    for headers in ({}, {"Authorization": "Bearer wrong"}):
        allowed = [
            path
            for method, path in writes
            if reader.players.request(method, path.replace("{id}", "1"), json={}, headers=headers).status_code
            != 401
        ]
        assert allowed == ["/api/pair"]


def test_a_code_from_the_command_line_pairs_one_device_for_good(tmp_path):
    with running_reader(tmp_path, camera="none") as reader:
        invitation = json.loads(stonebag("pair", "--data", tmp_path, "--json").stdout)
        assert invitation["url"] == f"{reader.url}/#{invitation['code']}"
        paired = reader.players.post("/api/pair", json={"code": invitation["code"].lower()})
        assert re.search("HttpOnly.*SameSite=strict", paired.headers["set-cookie"])
        assert reader.players.post("/api/pair", json={"code": invitation["code"]}).status_code == 403
    with running_reader(tmp_path, camera="none") as reader:
        reader.players.cookies = paired.cookies
        statuses = [
            reader.players.post("/api/draws", json=ONE, headers={"Origin": origin}).status_code
            for origin in (reader.url, "http://127.0.0.1:1")
        ]
        assert statuses == [200, 401]


def test_a_code_expires(tmp_path):
    now = [0]
    access = Access(tmp_path, lambda: now[0])
    early, late = access.new_code(), access.new_code()
    assert access.is_device(access.pair(early))
    now[0] = CODE_SECONDS
    assert access.pair(late) is None


def test_guessing_codes_is_cut_short(reader):
    statuses = [reader.players.post("/api/pair", json={"code": "AAAAAAAA"}).status_code for _ in range(31)]
    assert statuses == [403] * 30 + [429]


def test_the_token_can_be_set_from_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("STONEBAG_GM_TOKEN", "chosen")
    with running_reader(tmp_path, camera="none") as reader:
        assert reader.players.get("/api/reader", headers={"Authorization": "Bearer chosen"}).json()["gm"]


def test_only_the_demos_page_opens_already_paired(tmp_path):
    for demo in (False, True):
        with running_reader(tmp_path / str(demo), demo=demo) as reader:
            reader.players.get("/", headers={"Host": "elsewhere.example"})
            assert not reader.players.cookies
            assert reader.players.get("/").status_code == 200
            assert reader.players.get("/api/reader").json()["gm"] == demo
