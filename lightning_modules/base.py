"""What every LightningModule does: train a model on its own loss, and score its predictions."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from lightning import LightningModule
from torch import Tensor, nn
from torch.optim import Optimizer
from torch.optim.lr_scheduler import LambdaLR

from deixis.files import Row


class CellModule(LightningModule):
    """A model has `loss(batch)`, a mean over examples, and returns its answers when called.

    Scores come from the rows of predictions.jsonl, once they are gathered from all ranks, so each
    example counts once and corpus metrics see the whole corpus.

    Args:
        lr_factors: multiplies the learning rate of parameters whose name holds the key.
        decay: lower the learning rate linearly to zero over the run.
    """

    monitor: str  # the metric that picks the checkpoint

    def __init__(
        self,
        model: nn.Module,
        optimizer: Callable[..., Optimizer] | None = None,
        lr_factors: Mapping[str, float] | None = None,
        decay: bool = True,
    ) -> None:
        super().__init__()
        self.model: Any = model
        self.make_optimizer, self.lr_factors, self.decay = optimizer, lr_factors or {}, decay

    def score(self, parts: Mapping[str, Sequence[Row]]) -> dict[str, float]:
        """The metrics of the part `test`, and of any other that the data has."""
        raise NotImplementedError

    def counts(self, parts: Mapping[str, Sequence[Row]]) -> dict[str, int]:
        """The number of examples behind each metric that is not of the whole test."""
        return {}

    def holdout_score(self, rows: Sequence[Row]) -> float:
        return self.score({"test": rows})[self.monitor]

    def findings(self, rows: Sequence[Row], spec: Any) -> dict[str, list[Row]]:
        """Named listings that tables may show."""
        return {}

    def training_step(self, batch: Any) -> Tensor:
        return self.model.loss(batch)

    def predict_step(self, batch: Any) -> dict[str, list[Any]]:
        """One plain value for each example."""
        answers = self.model(batch)
        return {"answers": answers.tolist() if isinstance(answers, Tensor) else answers}

    def validation_step(self, batch: Any) -> dict[str, list[Any]]:
        return self.predict_step(batch)

    def configure_optimizers(self) -> Any:
        assert self.make_optimizer
        groups: dict[float, list[nn.Parameter]] = {}
        for name, parameter in self.model.named_parameters():
            factors = [factor for part, factor in self.lr_factors.items() if part in name]
            if parameter.requires_grad:
                groups.setdefault(factors[0] if factors else 1.0, []).append(parameter)
        optimizer = self.make_optimizer([{"params": group} for group in groups.values()])
        for factor, group in zip(groups, optimizer.param_groups, strict=True):
            group["lr"] *= factor
        if not self.decay:
            return optimizer
        steps = self.trainer.estimated_stepping_batches
        schedule = LambdaLR(optimizer, lambda step: max(0.0, 1 - step / steps))
        return [optimizer], [{"scheduler": schedule, "interval": "step"}]
