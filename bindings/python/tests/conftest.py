"""The tests run on the device in HEDDLE_DEVICE. HEDDLE_TEST_EXAMPLES sets the examples of each property."""

import os

import hypothesis
import pytest

pytest.register_assert_rewrite("support")

from support import COMPILES, DEVICE, ROOT  # noqa: E402

hypothesis.configuration.set_hypothesis_home_dir(ROOT / ".cache/hypothesis")
hypothesis.settings.register_profile(
    "heddle",
    max_examples=int(os.environ.get("HEDDLE_TEST_EXAMPLES", 20 if COMPILES else 80)),
    derandomize=True,
    database=None,
    deadline=None,
    # Shrinking tries thousands of expressions.
    phases=[hypothesis.Phase.generate, *([] if COMPILES else [hypothesis.Phase.shrink])],
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("heddle")


def pytest_report_header():
    return f"heddle: {DEVICE}, {DEVICE.info().name}"
