"""What Heddle says of its compilers and libraries, and where it finds them."""

import os
import subprocess
import sys

import heddle as hd


def report(**settings):
    command = [sys.executable, "-m", "heddle"]
    return subprocess.run(
        command, env=os.environ | settings, capture_output=True, text=True, check=True
    ).stdout


def test_info_lists_the_devices_and_the_tools():
    found = hd.info()
    assert found.devices == hd.devices()
    assert found.tools["compiler"].available
    assert found.tools["compiler"].detail in repr(found)


def test_a_missing_compiler_comes_with_advice():
    assert 'pip install "heddle[cpu]"' in report(CXX="no-such-compiler")


def test_a_package_stands_in_for_a_compiler_that_is_too_old(tmp_path):
    (tmp_path / "ziglang").mkdir()
    for name, answer in (("c++", "unrecognized option -std=c++20"), ("ziglang/zig", "clang version 99")):
        (tmp_path / name).write_text(f"#!/bin/sh\necho {answer}\n")
        (tmp_path / name).chmod(0o755)
    packages = os.pathsep.join([str(tmp_path), *sys.path])
    assert "clang version 99" in report(CXX="", PATH=str(tmp_path), PYTHONPATH=packages)
    assert "too old" in report(CXX="c++", PATH=str(tmp_path), PYTHONPATH=packages)
