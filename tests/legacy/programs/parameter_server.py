"""Starts a parameter server and two workers, which train one weight through a straight-through estimator."""

import json
import multiprocessing
import socket

import tensorflow as tf

STEPS = 5


def cluster_of(ports):
    addresses = ["127.0.0.1:%d" % port for port in ports]
    return tf.train.ClusterSpec({"ps": addresses[:1], "worker": addresses[1:]})


def serve(ports):
    tf.train.Server(cluster_of(ports), "ps", 0).join()


def work(ports, index, results):
    server = tf.train.Server(cluster_of(ports), "worker", index)
    placement = tf.train.replica_device_setter(worker_device="/job:worker/task:%d" % index, cluster=cluster_of(ports))
    with tf.device(placement):
        weight = tf.get_variable("weight", initializer=100.0)
        with tf.get_default_graph().gradient_override_map({"Sign": "Identity"}):
            loss = (index + 1) * tf.sign(weight)
        step = tf.train.get_or_create_global_step()
        train = tf.train.GradientDescentOptimizer(1.0, use_locking=True).minimize(loss, step)
    config = tf.ConfigProto(device_filters=["/job:ps", "/job:worker/task:%d" % index])
    with tf.train.MonitoredTrainingSession(server.target, index == 0, config=config) as session:
        for _ in range(STEPS):
            session.run(train)
        results.put({"weight": float(session.run(weight)), "step": int(session.run(step)), "device": weight.device})


def free_ports(count):
    sockets = [socket.socket() for _ in range(count)]
    for each in sockets:
        each.bind(("127.0.0.1", 0))
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


if __name__ == "__main__":
    processes = multiprocessing.get_context("fork")
    ports, results, answers = free_ports(3), processes.Queue(), []
    # The second worker starts once the weight is set, since it would otherwise wait 30 s before it looked again.
    for target, arguments in [(serve, ()), (work, (0, results)), (work, (1, results))]:
        processes.Process(target=target, args=(ports,) + arguments, daemon=True).start()
        if target is work:
            answers.append(results.get(timeout=120))
    print(json.dumps(answers))
