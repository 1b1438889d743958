"""Beam search and sampling, for a whole batch at once. B examples, W beams, V words."""

from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional as F

from deixis.padding import unpadded
from deixis.text.vocabulary import PAD, START, STOP

State = tuple[Tensor, ...]
Step = Callable[[Tensor, State, State], tuple[Tensor, State]]


def beam_search(
    step: Step,
    memory: State,
    hidden: State,
    width: int,
    limits: tuple[int, int],
    length_power: float = 0.0,
) -> list[list[int]]:
    """The best sentence of each example, with `limits` on its number of words.

    An example leaves the batch once `width` sentences have ended, or no open one can still win.
    """
    count, device, longest = len(hidden[0]), hidden[0].device, limits[1]
    best = torch.full((count, longest + 1), PAD, device=device)
    best_scores = torch.full((count,), -torch.inf, device=device)
    ended = torch.zeros(count, dtype=torch.long, device=device)
    active = torch.arange(count, device=device)
    scores = torch.zeros(count, 1, device=device)  # (B, W), with one beam at first
    prefixes = torch.full((count, 1), START, device=device)  # (B * W, steps)
    tiled = memory

    for length in range(longest + 1):
        log_probs, hidden = step(prefixes[:, -1], tiled, hidden)  # (B * W, V)
        _forbid(log_probs, length, limits)
        options, words = log_probs.topk(min(width, log_probs.shape[1]))  # (B * W, W)
        totals = (scores.view(-1, 1) + options).view(len(active), -1)  # (B, W * W)
        firsts = torch.arange(len(active), device=device)[:, None] * scores.shape[1]
        scores, picks = totals.topk(min(width, totals.shape[1]))  # (B, W)
        sources = firsts + picks // options.shape[1]  # (B, W) rows of the beams that go on
        words = words.view(len(active), -1).gather(1, picks)

        stops = (words == STOP) & scores.isfinite()
        finals, beams = scores.masked_fill(~stops, -torch.inf).max(1)
        finals = finals / (length + 1) ** length_power
        better = finals > best_scores[active]
        winners = sources.gather(1, beams[:, None])[better, 0]
        best[active[better]] = F.pad(prefixes[winners, 1:], (0, longest + 1 - length))
        best_scores[active[better]] = finals[better]
        ended[active] += stops.sum(1)

        scores = scores.masked_fill(stops, -torch.inf)
        hope = scores.amax(1) / (longest + 1) ** length_power
        going = (ended[active] < width) & (hope > best_scores[active])
        if not going.any():
            break
        active, scores, rows = active[going], scores[going], sources[going].flatten()
        prefixes = torch.cat([prefixes[rows], words[going].view(-1, 1)], 1)
        hidden = _rows(hidden, rows)
        if tiled and (len(tiled[0]) != len(rows) or not going.all()):
            tiled = _rows(memory, active.repeat_interleave(scores.shape[1]))  # (B * W, ...)
    return unpadded(best)


def sample(
    step: Step,
    memory: State,
    hidden: State,
    count: int,
    limits: tuple[int, int],
    temperature: float = 1.0,
) -> list[list[list[int]]]:
    """`count` random sentences for each example.

    All examples use the same fixed draws, so an answer does not depend on its batch.
    """
    examples, device, longest = len(hidden[0]), hidden[0].device, limits[1]
    draws = torch.rand(longest + 1, count, generator=torch.Generator().manual_seed(0)).to(device)
    active = torch.arange(examples * count, device=device)
    sentences = torch.full((len(active), longest + 1), PAD, device=device)
    words = torch.full_like(active, START)
    hidden = _rows(hidden, active // count)
    for length in range(longest + 1):
        log_probs, hidden = step(words, _rows(memory, active // count), hidden)
        _forbid(log_probs, length, limits)
        cumulative = (log_probs / temperature).softmax(-1).cumsum(-1)  # (N, V)
        points = draws[length, active % count, None] * cumulative[:, -1:]
        words = torch.searchsorted(cumulative, points)[:, 0].clamp(min=STOP)
        going = words != STOP
        active, words, hidden = active[going], words[going], _rows(hidden, going)
        if not len(active):
            break
        sentences[active, length] = words
    flat = unpadded(sentences)
    return [flat[start : start + count] for start in range(0, len(flat), count)]


def _forbid(log_probs: Tensor, length: int, limits: tuple[int, int]) -> None:
    """No special word is ever said, and STOP is the last of them."""
    log_probs[:, : STOP + (length < limits[0])] = -torch.inf
    if length == limits[1]:
        log_probs[:, STOP + 1 :] = -torch.inf


def _rows(state: State, rows: Tensor) -> State:
    return tuple(tensor[rows] for tensor in state)
