"""From command-line overrides to one plain, checked dictionary. Hydra stops here."""

import difflib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from hydra import compose, initialize_config_module
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from deixis.errors import InputError, require_choice

CONFIGS = Path(__file__).parent / "configs"
GROUPS = ("exp", "trainer", "logger", "preset")
PATH_SETTINGS = re.compile(
    r".*(_dir|checkpoint|manifest|dataset|word_vectors|relational_ids|\.model)"
)

OmegaConf.register_new_resolver(
    "real_or_demo", lambda real, demo, *, _root_: real if _root_.data_dir else demo, replace=True
)


def experiments() -> dict[str, str]:
    """The title of each experiment."""
    paths = sorted((CONFIGS / "exp").glob("*/[!_]*.yaml"))
    paths.sort(key=lambda path: (path.parent.name != "rec", not path.stem.startswith("table")))
    return {f"{p.parent.name}/{p.stem}": OmegaConf.load(p).table.title for p in paths}


def load_config(arguments: Sequence[str]) -> dict[str, Any]:
    overrides = list(map(_normalised, arguments))
    groups = [override for override in overrides if setting_name(override) in GROUPS]
    with initialize_config_module("experiments.configs", version_base="1.3"):
        try:
            defaults = compose("config", groups)
            config = _composed(overrides, defaults)
            plain: Any = OmegaConf.to_container(config, resolve=True)
            for override in overrides:
                _check_type(setting_name(override), defaults, config)
        except (HydraException, OmegaConfBaseException) as error:
            raise InputError(f"Bad override: {str(error).splitlines()[0]}") from error
    return plain


def _composed(overrides: Sequence[str], defaults: DictConfig) -> DictConfig:
    known = set(_keys(OmegaConf.to_container(defaults)))
    for override in overrides:
        key = setting_name(override)
        added = override.startswith("+") and key.rpartition(".")[0] in known
        if key not in known and key not in GROUPS and not added:
            close = difflib.get_close_matches(key, sorted(known.union(GROUPS)), n=1)
            hint = f"Did you mean {close[0]!r}?" if close else "--cfg lists the settings."
            raise InputError(f"Unknown setting {key!r}. {hint}")
    # Hydra refuses +NAME=VALUE for a setting that is there, where the meaning is plain.
    forced = [
        f"+{o}" if re.match(r"\+\w", o) and setting_name(o) not in GROUPS else o for o in overrides
    ]
    return compose("config", forced)


def _keys(node: object, prefix: str = "") -> Iterator[str]:
    for key, value in node.items() if isinstance(node, dict) else ():
        yield f"{prefix}{key}"
        yield from _keys(value, f"{prefix}{key}.")


def setting_name(override: str) -> str:
    return override.partition("=")[0].lstrip("+~")


def _normalised(override: str) -> str:
    """Expand an experiment's short name, and keep Hydra from parsing a path."""
    name, equals, value = override.partition("=")
    key = setting_name(override)
    if not equals and not override.startswith("~"):
        raise InputError(f"{override!r} is not a setting. Write NAME=VALUE, as in +exp=table3.")
    if key == "exp":
        value = f"rec/{value}" if re.fullmatch(r"table\d", value) else value
        if not (CONFIGS / "exp" / f"{value}.yaml").is_file() or "/_" in value:
            require_choice("experiment", value, experiments())
        return f"+exp={value}"
    if key in GROUPS:
        require_choice(key, value, sorted(path.stem for path in (CONFIGS / key).glob("*.yaml")))
    if PATH_SETTINGS.fullmatch(key) and value != "null" and not value.startswith(("'", '"', "{")):
        if not value:  # as from an unset shell variable, which must not mean demo data
            raise InputError(f"{key} is empty.")
        return f"{name}={QuotedString(value, Quote.single).with_quotes()}"
    return override


def _check_type(key: str, defaults: DictConfig, config: DictConfig) -> None:
    default, value = OmegaConf.select(defaults, key), OmegaConf.select(config, key)
    if key in GROUPS or key.startswith("trainer.") or not isinstance(default, int | float):
        return
    if isinstance(default, bool):
        kind, fits = "true or false", isinstance(value, bool)
    elif isinstance(default, int):
        kind, fits = "a whole number from 0 up", type(value) is int and value >= 0
    else:
        kind, fits = "a number from 0 up", type(value) in (int, float) and value >= 0
    if not fits:
        raise InputError(f"{key} must be {kind}, not {value!r}.")
