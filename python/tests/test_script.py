"""The wheel's `quis` command keeps the binary's exit codes, streams and signals."""

import json
import os
import select
import signal
import subprocess
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
import quis

posix = pytest.mark.skipif(os.name != "posix", reason="it needs signals or a pseudo-terminal")


@pytest.mark.parametrize(
    ("arguments", "code"),
    [("trust skeptic", 0), ("trust speedy", 1), ("trust --no-such-flag", 2), ("trust newcomer --threads 1", 3)],
)
def test_the_exit_code_is_the_verdict(script, arguments, code):
    done = subprocess.run([script, *arguments.split()], capture_output=True, check=False)
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (code, ["PASS", "FAIL", "BLOCKED", "BLOCKED"][code])


def test_the_version_is_that_of_the_package(script):
    assert subprocess.check_output([script, "--version"], text=True) == f"quis {quis.__version__}\n"


def test_standard_input_is_read(script):
    rows = Path("evals.jsonl").read_bytes().replace(b"skeptic", b"piped")
    assert (
        json.loads(subprocess.check_output([script, "trust", "piped", "--evals", "-"], input=rows))["verdict"] == "PASS"
    )


@posix
def test_a_path_need_not_be_utf8(script):
    os.rename(b"evals.jsonl", b"\xff.jsonl")
    assert subprocess.call([script, "trust", "skeptic", "--evals", b"\xff.jsonl"]) == 0


def test_a_closed_pipe_does_not_hide_a_fail(script):
    reading, writing = os.pipe()
    os.close(reading)
    assert subprocess.call([script, "trust", "speedy"], stdout=writing, stderr=writing) == 1
    os.close(writing)


def test_a_run_that_cannot_start_withdraws_the_last_report(script):
    quis.run(settings="quis.toml").save("out")
    assert subprocess.call([script, "run", "--out", "out", "--no-such-flag"]) == 2
    assert json.loads(Path("out/report.json").read_text())["error"]["code"] == "usage"


@posix
def test_ctrl_c_answers_in_json_and_exits_with_130(script):
    os.mkfifo("pipe.jsonl")
    child = subprocess.Popen([script, "run", "--evals", "pipe.jsonl"], stdout=subprocess.PIPE)
    # The pipe opens only once quis has begun to read it.
    with open("pipe.jsonl", "wb"):
        child.send_signal(signal.SIGINT)
        output, _ = child.communicate()
    assert (child.returncode, json.loads(output)["error"]["code"]) == (130, "interrupted")


@posix
def test_serve_answers_until_ctrl_c(script):
    child = subprocess.Popen([script, "serve", "--port", "0", "--as", "sim-4"], stdout=subprocess.PIPE)
    try:
        address = json.loads(child.stdout.readline())["serve"]["url"]
        page = build_opener(ProxyHandler({})).open(address).read()
    finally:
        child.send_signal(signal.SIGINT)
        rest, _ = child.communicate()
    assert b"<html" in page
    assert (child.returncode, rest) == (0, b"")


@posix
def test_label_saves_a_key_and_gives_the_terminal_back(script):
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    before = termios.tcgetattr(theirs)
    arguments = ["label", "--as", "sim-4", "--dimension", "clarity", "--to", "labels.jsonl"]
    child = subprocess.Popen([script, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, start_new_session=True)
    # The screen hides the cursor as the last step of each frame.
    for key in (b"7\r", b"q"):
        frame = b""
        while b"\x1b[?25l" not in frame:
            assert child.poll() is None, frame
            frame += os.read(ours, 1 << 16) if select.select([ours], [], [], 0.1)[0] else b""
        # A key that comes before a person could have read the item is ignored.
        time.sleep(1)
        os.write(ours, key)
    assert child.wait() == 0
    assert json.loads(Path("labels.jsonl").read_text())["score"] == 7
    assert termios.tcgetattr(theirs) == before
