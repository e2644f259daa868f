"""The old names for which the support module has a definition with the parameters of 1.15, in their order."""

#: "old>new" gives the definition's name, which is otherwise the last part of the old one.
SUPPORTED = """
    where select>where div div>divide string_split Print>printed gradients add_to_collection Summary
    nn.xw_plus_b nn.softmax_cross_entropy_with_logits nn.dynamic_rnn nn.static_rnn nn.bidirectional_dynamic_rnn
    nn.static_bidirectional_rnn
    truncated_normal_initializer initializers.truncated_normal>truncated_normal_initializer
    glorot_uniform_initializer glorot_normal_initializer variance_scaling_initializer orthogonal_initializer
    contrib.layers.xavier_initializer contrib.layers.variance_scaling_initializer>he_initializer
    initializers.glorot_uniform>glorot_uniform_initializer initializers.variance_scaling>variance_scaling_initializer
    nn.rnn_cell.BasicRNNCell nn.rnn_cell.BasicLSTMCell nn.rnn_cell.LSTMCell nn.rnn_cell.GRUCell nn.rnn_cell.RNNCell
    nn.rnn_cell.MultiRNNCell nn.rnn_cell.DropoutWrapper nn.rnn_cell.LSTMStateTuple nn.rnn_cell.ResidualWrapper
    nn.rnn_cell.NASCell nn.rnn_cell.LSTMBlockCell
    contrib.legacy_seq2seq.rnn_decoder contrib.legacy_seq2seq.sequence_loss_by_example contrib.seq2seq.sequence_loss
    losses.mean_squared_error losses.absolute_difference losses.huber_loss losses.log_loss losses.hinge_loss
    losses.softmax_cross_entropy losses.sparse_softmax_cross_entropy losses.sigmoid_cross_entropy losses.Reduction
    losses.compute_weighted_loss losses.add_loss losses.get_losses
    image.resize_images image.resize>resize_images image.resize_bilinear image.resize_nearest_neighbor
    image.ResizeMethod
    layers.dropout layers.flatten layers.max_pooling1d layers.max_pooling2d layers.average_pooling2d
    layers.dense layers.conv2d layers.batch_normalization
    contrib.layers.flatten contrib.layers.dropout>slim_dropout contrib.layers.max_pool2d contrib.layers.avg_pool2d
    contrib.layers.arg_scope contrib.layers.add_arg_scope contrib.layers.repeat contrib.layers.stack
    contrib.layers.fully_connected contrib.layers.conv2d>slim_conv2d
    contrib.layers.conv2d_transpose>slim_conv2d_transpose
    contrib.layers.batch_norm contrib.layers.layer_norm contrib.layers.one_hot_encoding
    contrib.layers.apply_regularization contrib.layers.model_analyzer.analyze_vars
    contrib.metrics.accuracy>batch_accuracy
    contrib.lookup.index_table_from_tensor contrib.lookup.index_table_from_file
    contrib.learn.preprocessing.VocabularyProcessor contrib.training.HParams
    summary.scalar>scalar_summary summary.histogram>histogram_summary summary.image>image_summary
    summary.text>text_summary summary.merge>merge_summaries summary.merge_all>all_summaries
    summary.FileWriter>SummaryWriter
    train.exponential_decay train.piecewise_constant train.polynomial_decay train.inverse_time_decay
    train.natural_exp_decay train.cosine_decay train.ExponentialMovingAverage
    train.get_global_step train.get_or_create_global_step>get_global_step
    train.GradientDescentOptimizer>GradientDescent train.MomentumOptimizer>Momentum train.AdamOptimizer>Adam
    train.RMSPropOptimizer>RMSProp train.AdagradOptimizer>Adagrad train.AdadeltaOptimizer>Adadelta
    train.Optimizer>CustomOptimizer train.StopAtStepHook train.NanTensorHook train.LoggingTensorHook
    train.SessionRunHook>Hook train.SessionRunArgs>StepRequest train.init_from_checkpoint train.list_variables
    train.checkpoint_exists train.assign_moving_average
    train.string_input_producer train.range_input_producer train.slice_input_producer train.batch>batches_of
    train.shuffle_batch>shuffled_batches_of TFRecordReader TextLineReader WholeFileReader FixedLengthRecordReader
    data.FedDataset data.Iterator.from_string_handle>ChosenIterator contrib.data.batch_and_drop_remainder
    python_io.tf_record_iterator io.tf_record_iterator SparseTensorValue>SparseValue
    distributions.Normal distributions.Categorical distributions.Bernoulli distributions.kl_divergence
    feature_column.numeric_column feature_column.categorical_column_with_identity feature_column.input_layer
    feature_column.categorical_column_with_hash_bucket feature_column.categorical_column_with_vocabulary_list
    feature_column.bucketized_column feature_column.indicator_column feature_column.embedding_column
    keras.backend.int_shape keras.backend.concatenate keras.backend.get_value keras.backend.set_value
    make_template sparse_to_dense extract_image_patches>image_patches uniform_unit_scaling_initializer
    layers.conv1d layers.conv2d_transpose layers.average_pooling1d losses.cosine_distance
    contrib.layers.softmax>slim_softmax contrib.layers.linear contrib.layers.embed_sequence
    contrib.layers.l1_l2_regularizer initializers.glorot_normal>glorot_normal_initializer
    initializers.orthogonal>orthogonal_initializer
    contrib.lookup.index_to_string_table_from_tensor contrib.lookup.index_to_string_table_from_file
    estimator.TrainSpec estimator.EvalSpec estimator.train_and_evaluate contrib.tpu.TPUEstimator
    contrib.tpu.RunConfig contrib.tpu.TPUConfig>tpu_setting contrib.tpu.InputPipelineConfig.PER_HOST_V2>tpu_setting
    contrib.tpu.CrossShardOptimizer>tpu_setting contrib.cluster_resolver.TPUClusterResolver>tpu_setting
    train.Scaffold>tpu_setting estimator.export.PredictOutput>tpu_setting
    estimator.Estimator estimator.EstimatorSpec estimator.ModeKeys estimator.RunConfig
    estimator.inputs.numpy_input_fn
    contrib.nets.resnet_arg_scope contrib.nets.resnet_v1_50 contrib.nets.resnet_v1_101 contrib.nets.resnet_v1_152
    contrib.nets.resnet_v2_50 contrib.nets.resnet_v2_101 contrib.nets.resnet_v2_152 contrib.nets.vgg_arg_scope
    contrib.nets.vgg_16 contrib.nets.vgg_19
    no_op nn.relu_layer nn.fused_batch_norm batch_gather with_dependencies image.resize_area image.resize_bicubic
    image.extract_image_patches>image_patches train.input_producer train.cosine_decay_restarts
    layers.conv3d layers.conv3d_transpose layers.separable_conv2d layers.max_pooling3d
    contrib.layers.separable_conv2d>slim_separable_conv2d contrib.layers.bias_add contrib.layers.instance_norm
    contrib.layers.optimize_loss contrib.legacy_seq2seq.sequence_loss>sequence_loss_of_lists
    contrib.losses.log_loss>contrib_log_loss contrib.losses.mean_squared_error>contrib_mean_squared_error
    contrib.losses.softmax_cross_entropy>contrib_softmax_cross_entropy contrib.losses.add_loss
    contrib.losses.sparse_softmax_cross_entropy>contrib_sparse_softmax_cross_entropy
    contrib.crf.crf_log_likelihood contrib.crf.crf_decode contrib.crf.viterbi_decode
    nn.stack_bidirectional_dynamic_rnn nn.rnn_cell.OutputProjectionWrapper nn.rnn_cell.LayerNormBasicLSTMCell
    contrib.seq2seq.BahdanauAttention contrib.seq2seq.LuongAttention contrib.seq2seq.AttentionWrapper
    contrib.seq2seq.TrainingHelper contrib.seq2seq.GreedyEmbeddingHelper contrib.seq2seq.SampleEmbeddingHelper
    contrib.seq2seq.BasicDecoder contrib.seq2seq.BeamSearchDecoder contrib.seq2seq.tile_batch
    contrib.seq2seq.dynamic_decode
    train.FtrlOptimizer>Ftrl train.ProximalAdagradOptimizer>ProximalAdagrad contrib.opt.LazyAdamOptimizer>LazyAdam
    feature_column.crossed_column feature_column.categorical_column_with_vocabulary_file feature_column.linear_model
    estimator.DNNClassifier estimator.DNNRegressor estimator.LinearClassifier estimator.LinearRegressor
    estimator.DNNLinearCombinedClassifier estimator.DNNLinearCombinedRegressor estimator.inputs.pandas_input_fn
    get_variable get_variable_scope>current_scope AUTO_REUSE examples.tutorials.mnist.input_data>mnist_data
"""
