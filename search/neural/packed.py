"""A faster way through a BERT on a CPU, with the same weights and the same arithmetic in fewer bits.

No work is spent on padding, nor on the last layer's outputs for tokens that the model's head never reads.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from transformers.modeling_outputs import BaseModelOutputWithPoolingAndCrossAttentions

FAMILIES = ("bert", "roberta", "xlm-roberta")
# oneDNN compiles a kernel for each shape that it meets, so sizes come in multiples of these.
ROWS, KEYS = 32, 16


def speed_up(model: Any, *, first_token_only: bool) -> None:
    """Replace the forward pass of a transformers model. Any other architecture keeps its own."""
    bert, config = model.base_model, model.config
    positions = getattr(config, "position_embedding_type", "absolute")
    if config.model_type not in FAMILIES or config.is_decoder:
        return
    if (positions, config.hidden_act) != ("absolute", "gelu"):
        return
    dtype = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
    layers = [Layer(layer.to(dtype), config.num_attention_heads) for layer in bert.encoder.layer]
    del bert.encoder

    def forward(input_ids: Tensor, attention_mask: Tensor, token_type_ids: Any = None, **_: Any) -> Any:
        real, lengths = attention_mask.bool(), attention_mask.sum(1).tolist()
        padded = bert.embeddings(input_ids=input_ids, token_type_ids=token_type_ids)
        tokens = functional.pad(padded[real].to(dtype), (0, 0, 0, KEYS + -sum(lengths) % ROWS))
        for layer in layers:
            tokens = layer(tokens, lengths, first_token_only and layer is layers[-1])
        if first_token_only:
            padded[:, 0] = tokens.float()
        else:
            padded[real] = tokens[: sum(lengths)].float()
        pooled = bert.pooler(padded) if bert.pooler else None
        return BaseModelOutputWithPoolingAndCrossAttentions(last_hidden_state=padded, pooler_output=pooled)

    bert.forward = forward


class Layer:
    """One layer, over the tokens of several texts laid end to end."""

    def __init__(self, layer: Any, heads: int) -> None:
        attention = layer.attention.self
        self.heads, self.width = heads, attention.attention_head_size
        scaled = [(attention.query, self.width**-0.5), (attention.key, 1), (attention.value, 1)]
        self.project = _linear(
            torch.cat([part.weight * scale for part, scale in scaled]),
            torch.cat([part.bias * scale for part, scale in scaled]),
        )
        self.mix, self.widen, self.narrow = (
            _linear(part.dense.weight, part.dense.bias, gelu=part is layer.intermediate)
            for part in (layer.attention.output, layer.intermediate, layer.output)
        )
        self.norms = layer.attention.output.LayerNorm, layer.output.LayerNorm

    def __call__(self, tokens: Tensor, lengths: list[int], first_only: bool) -> Tensor:
        projected = self.project(tokens).view(-1, 3, self.heads, self.width).permute(1, 2, 0, 3)
        starts = [sum(lengths[:n]) for n in range(len(lengths))]
        if first_only:
            tokens = tokens[starts]
        attended = torch.zeros_like(tokens).view(-1, self.heads, self.width)
        for n, (start, length) in enumerate(zip(starts, lengths, strict=True)):
            # A round number of tokens, so some of the next text's too, which get no attention.
            queries, keys, values = projected[:, :, start : start + length + -length % KEYS].contiguous()
            scores = (queries[:, :1] if first_only else queries) @ keys.mT
            scores[:, :, length:] = -torch.inf
            rows = slice(n, n + 1) if first_only else slice(start, start + length)
            attended[rows] = (scores.softmax(-1) @ values)[:, :length].transpose(0, 1)
        tokens = self.norms[0](self.mix(attended.flatten(1)).add_(tokens))
        return self.norms[1](self.narrow(self.widen(tokens)).add_(tokens))


def _linear(weight: Tensor, bias: Tensor, gelu: bool = False) -> Any:
    weight, bias = weight.detach(), bias.detach()
    if weight.dtype != torch.bfloat16:
        activate = functional.gelu if gelu else lambda rows: rows
        return lambda rows: activate(functional.linear(rows, weight, bias))
    # Laid out once in oneDNN's own order, as torch.compile would; `linear` does that again at every call.
    packed = torch.ops.mkldnn._reorder_linear_weight(weight, 512)
    then: tuple = ("gelu", [], "none") if gelu else ("none", [], "")
    return lambda rows: torch.ops.mkldnn._linear_pointwise(rows, packed, bias, *then)
