"""The gradient functions of old TensorFlow, where today's give other values or build another number of ops."""
