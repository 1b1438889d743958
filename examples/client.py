"""A robot's side of `deixis serve`: send a photo, and print what to say or where to look.

python examples/client.py http://127.0.0.1:8000 photo.jpg ["the left dog"]
"""

import os
import sys
from pathlib import Path

import requests


def ask(server: str, photo: str, expression: str | None = None) -> dict:
    token = os.environ.get("DEIXIS_TOKEN")
    response = requests.post(
        f"{server}/locate" if expression else f"{server}/describe",
        files={"image": Path(photo).read_bytes()},
        data={"expression": expression},
        headers={"Authorization": f"Bearer {token}"} if token else {},
        timeout=120,
    )
    return response.json()


if __name__ == "__main__":
    answer = ask(*sys.argv[1:])
    if "error" in answer:
        sys.exit(answer["error"])
    print(answer.get("caption") or answer["box"])
