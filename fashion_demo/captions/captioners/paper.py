"""Attr2Style as published: a fine-tuned ResNet, and the soft-attention LSTM of Xu et al. (2015)."""

import torch
from torch import Tensor, nn

from fashion_demo.captions.captioners.base import Captioner, CaptionerConfig, Context, State
from fashion_demo.encoders.config import EncoderConfig
from fashion_demo.encoders.factory import tunable_encoder
from fashion_demo.encoders.features import Inputs
from fashion_demo.encoders.heads import attend


class Paper(Captioner, name="paper"):
    def __init__(self, config: CaptionerConfig, encoder: EncoderConfig) -> None:
        super().__init__(config, encoder)
        channels, hidden = encoder.channels, config.hidden
        self.encoder = resnet = tunable_encoder(encoder)
        nn.ModuleList([resnet.stem, resnet.stages[0]]).requires_grad_(False)  # only blocks 2 to 4 are fine-tuned
        self.embed = nn.Embedding(len(config.vocabulary), config.width)
        self.begin = nn.Linear(channels, 2 * hidden)
        self.key = nn.Linear(channels, config.width)  # W_1 and b
        self.query = nn.Linear(hidden, config.width, bias=False)  # W_2
        self.score = nn.Linear(config.width, 1, bias=False)  # v
        self.lstm = nn.LSTMCell(config.width + channels, hidden)
        self.predict = nn.Sequential(nn.Dropout(config.dropout), nn.Linear(hidden, len(config.vocabulary)))

    def context(self, inputs: Inputs, hints: Tensor, looks: Tensor, chosen: Tensor | None = None) -> Context:
        regions = inputs.regions.float()
        return Context(regions, self.key(regions), regions.mean(dim=1), torch.zeros_like(regions[..., 0]))

    def start(self, context: Context) -> State:
        return self.begin(context.summary).tanh().chunk(2, dim=1)  # h_0 and c_0, from the mean region

    def step(self, context: Context, state: State, previous: Tensor) -> tuple[State, Tensor, Tensor]:
        # alpha_t = softmax_i(v · tanh(W_1 a_i + W_2 h_{t-1} + b))
        alpha = attend(self.score((context.keys + self.query(state[0])[:, None]).tanh())[..., 0])
        z = (alpha[:, None] @ context.regions)[:, 0]  # z_t = Σ alpha_ti a_i
        hidden, cell = self.lstm(torch.cat([self.embed(previous), z], dim=1), state)
        return (hidden, cell), hidden, alpha

    def next_word(self, output: Tensor) -> Tensor:
        return self.predict(output).float().log_softmax(dim=-1)
