"""TreeSort (Du and Black, algorithm 1) with a beam, for a whole batch at once.

A beam's recursion is a stack of the families that wait. It is kept as a priority for each member
that heads one: families found later come first, and among siblings those picked earlier.
"""

import torch
from torch import Tensor

from graph2text.nn.layout import Layout
from graph2text.tree.batch import Families
from graph2text.tree.pointer import Pointer


def sort_families(pointer: Pointer, g: Tensor, families: Families, beam: int) -> tuple[Tensor, Tensor]:
    """Each tree's members in the order picked (batch, members), and that order's log-probability (batch,)."""
    layout = Layout(families.lengths, g.device)
    members, (batch, size) = pointer.read(g, families, layout), layout.mask.shape
    word = layout.pad(families.word)
    opens = layout.pad(torch.isin(families.word, families.family) & (families.word != families.family))
    rows = torch.arange(batch, device=g.device)[:, None]

    # These are (batch, beam, ...), and a beam's row follows it.
    scores = g.new_zeros(batch, 1)
    picked = word.new_zeros(batch, 1, 0)
    priority = word.new_zeros(batch, 1, size)
    remaining = (members.family == len(g))[:, None]  # the family of roots
    began = word.new_zeros(batch, 1, 1)  # the step at which the current family did
    last, state = torch.zeros_like(members.vectors[:, :1]), None

    for step in range(size):
        h, state = pointer.lstm(last.flatten(0, 1)[:, None], state)
        u = pointer.scores(h.view_as(last), members, remaining)
        allowed, going = pointer.allowed(members, remaining), layout.mask[:, step, None, None]
        # A finished tree, or a beam that never was, picks member 0 at no cost.
        allowed[:, :, 0] |= ~allowed.any(dim=-1)
        log_probs = u.nan_to_num().masked_fill(~allowed, -torch.inf).log_softmax(dim=-1)
        totals = (scores[:, :, None] + log_probs).flatten(1)
        scores, moves = totals.topk(min(beam, totals.shape[1]))
        source, member = moves // size, moves % size

        state = tuple(part.view_as(last)[rows, source].flatten(0, 1)[None] for part in state)
        picked, priority, remaining, began = (x[rows, source] for x in (picked, priority, remaining, began))
        last, pick = members.vectors[rows, member], member[:, :, None]
        picked = torch.cat([picked, pick], dim=2)
        remaining.scatter_(2, pick, False)
        priority.scatter_(2, pick, (opens[rows, member, None] & going) * ((began + 1) * size - step))

        highest, head = priority.max(dim=2, keepdim=True)
        switch = ~remaining.any(dim=2, keepdim=True) & (highest > 0)
        remaining |= switch & (members.family[:, None] == word[rows, head[:, :, 0], None])
        priority.scatter_(2, head, highest * ~switch)
        began = torch.where(switch, step + 1, began)
    return picked[:, 0], scores[:, 0]
