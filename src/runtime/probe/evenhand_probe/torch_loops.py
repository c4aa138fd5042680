"""A PyTorch loop has no `fit` or `predict`, so the batches that reach a network are gathered into them."""

from __future__ import annotations

import sys
from typing import Any

from .frames import Fields, frame_of
from .listeners import INPUT_CELLS, Then, add_fit, add_positions, name_of
from .recorder import RECORDER, sites_of
from .wrapping import Call

MOST_BATCHES = 8000
# Further epochs show the same people again.
MOST_TURNS = 3


def name_of_labels(call: Call) -> str | None:
    """A loss that is a plain function goes unheard, so its labels are sought in the one variable that fits the batch."""
    inputs = call.args[1]
    names = [
        name
        for name, value in list(call.caller.f_locals.items())
        if type(value) is type(inputs) and value is not inputs and not value.requires_grad
        if tuple(value.shape) in ((len(inputs),), (len(inputs), 1))
    ]
    return names[0] if len(names) == 1 else None


def line_of(call: Call) -> tuple[int, int | None]:
    """With its caller's, since one function often scores first the validation rows and then the test rows."""
    outer = call.caller.f_back
    return call.caller.f_lineno, outer.f_lineno if outer else None


class Batches:
    """Calls of one network from one line."""

    def __init__(self, call: Call, fit: Fields) -> None:
        self.network, self.line, self.sites = call.args[0], line_of(call), sites_of(call.caller)
        self.fit = fit
        self.inputs: list[Any] = []
        # The outputs in scoring, and the labels in training.
        self.others: list[Any] = []
        self.cells = self.rows = 0
        self.is_cut_short = False
        self.label_name = name_of_labels(call)

    def add(self, inputs: list[Any], most_rows: int = 0) -> bool:
        if self.cells >= INPUT_CELLS or len(self.inputs) >= MOST_BATCHES or 0 < most_rows <= self.rows:
            self.is_cut_short = True
            return False
        torch = sys.modules["torch"]
        self.inputs.append(torch.cat([each.detach().reshape(len(each), -1) for each in inputs], 1))
        self.cells += self.inputs[-1].numel()
        self.rows += len(inputs[0])
        return True

    def label(self, labels: Any) -> None:
        """For the last batch, in place of any earlier guess."""
        del self.others[len(self.inputs) - 1 :]
        self.others.append(labels.detach().reshape(len(labels), -1).clone())

    def frames(self) -> tuple[Any, Any]:
        torch = sys.modules["torch"]
        is_paired = [len(each) for each in self.others] == [len(each) for each in self.inputs]
        others = frame_of(torch.cat(self.others), 2 * INPUT_CELLS) if is_paired else None
        inputs = frame_of(torch.cat(self.inputs), 2 * INPUT_CELLS)
        if inputs:
            inputs.fields["isCutShort"] = self.is_cut_short
        return inputs, others


class Loops:
    def __init__(self) -> None:
        self.training: dict[int, Batches] = {}
        self.awaiting_label: Batches | None = None
        self.scoring: Batches | None = None

    def is_idle(self, module: Any) -> bool:
        """Most calls come after enough batches are kept, to the network or to its loss, and must cost little."""
        if self.scoring or self.awaiting_label:
            return False
        batches = self.training.get(id(module))
        return bool(
            batches.is_cut_short and module.training
            if batches
            else not (module._parameters or module._modules)
        )

    def calling(self, call: Call) -> Then:
        torch = sys.modules["torch"]
        network, *inputs = call.args
        if self.is_idle(network) and torch.is_grad_enabled():
            return None
        # A tensor of another class, or one that is being traced, is no data. A layer is no network.
        is_data = inputs and all(type(each) is torch.Tensor and each.ndim for each in inputs)
        if not is_data or torch.jit.is_tracing() or call.caller.f_code.co_name == "forward":
            return None
        if next(network.parameters(), None) is None:
            if self.awaiting_label and len(inputs) == 2:
                self.awaiting_label.label(inputs[1])
                self.awaiting_label = None
            return None
        inputs = [each[None] if each.ndim == 1 else each for each in inputs]
        if torch.is_grad_enabled() and network.training:
            self.train(call, inputs)
            return None
        return self.score(call, inputs)

    def train(self, call: Call, inputs: list[Any]) -> None:
        self.end_scoring()
        network = call.args[0]
        if id(network) not in self.training:
            fit = add_fit(call, network, name_of(network), None, None)
            self.training[id(network)] = Batches(call, fit)
            add_positions(call, frame_of(inputs[0], 0))
            if len(self.training) > 2:
                self.end_training(self.training.pop(next(iter(self.training))))
        batches = self.training[id(network)]
        self.awaiting_label = batches if batches.add(inputs, MOST_TURNS * RECORDER.rows_loaded) else None
        if self.awaiting_label and batches.label_name in call.caller.f_locals:
            batches.label(call.caller.f_locals[batches.label_name])

    def score(self, call: Call, inputs: list[Any]) -> Then:
        network = call.args[0]
        self.awaiting_label = None
        if self.scoring and (self.scoring.network is not network or self.scoring.line != line_of(call)):
            self.end_scoring()
        if not self.scoring:
            fit = RECORDER.fit_of(network) or add_fit(call, network, name_of(network), None, None)
            self.scoring = Batches(call, fit)
            add_positions(call, frame_of(inputs[0][:1], 0))
        batches = self.scoring

        def record(result: Any) -> None:
            if hasattr(result, "detach") and batches.add(inputs):
                batches.others.append(result.detach().reshape(len(inputs[0]), -1).clone())

        return record

    def end_scoring(self) -> None:
        batches, self.scoring = self.scoring, None
        if batches and batches.inputs:
            inputs, outputs = batches.frames()
            fields = {"method": "forward", "inputs": inputs, "outputs": outputs}
            RECORDER.add_scoring(batches.network, batches.fit, batches.sites, **fields)

    def end_training(self, batches: Batches) -> None:
        batches.fit["inputs"], batches.fit["label"] = batches.frames()

    def finish(self) -> None:
        self.end_scoring()
        for batches in self.training.values():
            self.end_training(batches)


LOOPS = Loops()
