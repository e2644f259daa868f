"""stable-baselines 2.10.2: one seeded PPO update, saved and loaded."""

import json

import numpy as np
from stable_baselines import PPO2

PPO2("MlpPolicy", "CartPole-v1", seed=0, n_cpu_tf_sess=1).learn(128).save("agent")
observations = np.random.RandomState(0).randn(3, 4)
print(json.dumps(PPO2.load("agent").action_probability(observations)[:, 0].tolist()))
