"""stable-baselines 2.10.2: one seeded PPO update, saved and loaded."""

import json

import numpy as np
from stable_baselines import PPO2

random = np.random.RandomState(0)
agent = PPO2("MlpPolicy", "CartPole-v1", seed=0, n_cpu_tf_sess=1)
# Its own initial weights come from NumPy's SVD, whose signs depend on the LAPACK build.
agent.load_parameters({name: 0.1 * random.randn(*weight.shape) for name, weight in agent.get_parameters().items()})
agent.learn(128).save("agent")
observations = random.randn(3, 4)
print(json.dumps(PPO2.load("agent").action_probability(observations)[:, 0].tolist()))
