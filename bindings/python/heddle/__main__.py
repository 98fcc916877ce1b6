"""`python -m heddle` says what Heddle finds on this machine."""

from heddle._tools import info

if __name__ == "__main__":
    print(info())
