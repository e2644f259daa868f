"""The role of what each old function returns. One that is not named here is an op without effects."""

import re

from tf1compat.port.analysis.flow import Role

#: Functions that make variables and apply them to their input.
LAYER_FUNCTIONS = re.compile(
    r"layers\.(dense|(separable_)?conv\dd(_transpose)?|batch_normalization)"
    r"|contrib\.layers\.(fully_connected|linear|relu|(separable_)?conv\dd(_transpose)?|(batch|layer|instance)_norm"
    r"|embed_sequence|repeat|stack|bias_add|optimize_loss)|feature_column\.(input_layer|linear_model)"
    r"|contrib\.nets\.\w+\d|contrib\.crf\.crf_log_likelihood|contrib\.seq2seq\.(\w+Attention|AttentionWrapper|dynamic_decode)"
)
#: Functions that call a cell, and so make its variables.
RNN_FUNCTIONS = re.compile(
    r"nn\.(static_|dynamic_|(stack_)?bidirectional_dynamic_|static_bidirectional_)rnn|contrib\.legacy_seq2seq\.rnn_decoder"
)
#: Functions that make batches of single examples through a queue.
BATCHERS = re.compile(r"train\.(shuffle_)?batch")
#: What is given tensors to watch while the program runs others.
HOOK_REQUESTS = ("train.SessionRunArgs", "train.NanTensorHook", "train.LoggingTensorHook")
SUMMARIES = re.compile(r"summary\.(scalar|histogram|image|text|audio)")
LOSSES = re.compile(r"(contrib\.)?losses\.(?!get_|Reduction)\w+")

_PATTERNS = (
    (Role.TENSOR, r"data\.Iterator\.from_string_handle|feature_column\.(input_layer|linear_model)"),
    (Role.OBJECT, r"feature_column\..*|\w+Reader|.*\.analyze_vars|train\.(start_queue_runners|init_from_checkpoint)"),
    (Role.ITERATOR, r"train\.(string_|range_|slice_)?input_producer"),
    (Role.DATASET, BATCHERS.pattern),
    (Role.UPDATE, r"contrib\.(learning|training)\.create_train_op"),
    (Role.SESSION, r"train\.Supervisor"),
    (Role.INPUT, r"placeholder(_with_default)?|sparse_placeholder"),
    (Role.VARIABLE, r"Variable|get_variable|train\.get(_or_create)?_global_step|contrib\.layers\.(model_)?variable"),
    (Role.VARIABLES, r"(trainable|global|local|model|moving_average)_variables|contrib\.layers\.get_\w*variables\w*"),
    (Role.INITIALIZER, r"((global|local)_variables|variables|tables)_initializer"),
    (Role.EFFECT, r"assign(_add|_sub)?|scatter_(nd_)?(update|add|sub|mul)|train\.assign_moving_average"),
    (Role.GROUP, r"group|no_op"),
    (Role.OPTIMIZER, r"(train|contrib\.opt)\.\w+Optimizer"),
    (Role.METRIC, r"metrics\.\w+"),
    (Role.LAYER, r"nn\.rnn_cell\.\w+(Cell|Wrapper)|(keras\.)?layers\.[A-Z]\w+|keras\.(models\.)?(Sequential|Model)"),
    (Role.ITERATOR, r"data\.(Iterator\.from_structure|make_\w+_iterator)"),
    (Role.DATASET, r"data\..*|contrib\.data\..*"),
    (
        Role.SESSION,
        r"(Interactive)?Session|Graph|get_default_(graph|session)|ConfigProto|GPUOptions|Run(Options|Metadata)",
    ),
    (Role.SESSION, r"train\.(MonitoredTraining|Monitored|SingularMonitored)Session"),
    (Role.SCOPE, r"variable_scope|get_variable_scope"),
    (Role.RANDOM, r"random_(uniform|normal|gamma|poisson|shuffle|crop)|truncated_normal|multinomial|nn\.dropout"),
    (Role.RANDOM, r"random\.(?!set_)\w+|image\.random_\w+|(contrib\.)?layers\.dropout|nn\.(nce|sampled_softmax)_loss"),
    (Role.OBJECT, r".*([iI]nitializer|regularizer)s?(\.\w+)?|train\.[A-Z]\w+|summary\.FileWriter|keras\.(?!backend).*"),
    (Role.OBJECT, r"(contrib\.)?lookup\..*|estimator\.(?!EstimatorSpec).*|contrib\.(learn|training|tpu)\..*"),
    (
        Role.OBJECT,
        r"name_scope|op_scope|device|control_dependencies|gradient_override_map|RegisterGradient|function\.Defun",
    ),
    (
        Role.OBJECT,
        r"colocate_with|contrib\.cluster_resolver\..*|contrib\..*arg_scope|Summary(\.Value)?|TensorShape|(Var|Fixed)LenFeature",
    ),
)
_COMPILED = [(role, re.compile(pattern)) for role, pattern in _PATTERNS]

#: What works with plain Python values, outside any graph.
PLAIN = re.compile(
    r"(flags|app|logging|contrib\.learn\.preprocessing|contrib\.training\.HParams|python\.client\.device_lib|SparseTensorValue|gfile|io\.gfile|python_io|compat|errors|test|examples|set_random_seed|random\.set_random_seed)(\..*)?"
    r"|train\.(latest_checkpoint|get_checkpoint_state|checkpoint_exists|list_variables|load_\w+|global_step"
    r"|NewCheckpointReader|Coordinator|Example|SequenceExample|Features?|FeatureLists?|\w+List)|keras\.(datasets|utils|preprocessing)\..*"
    r"|contrib\.crf\.viterbi_decode"
)


def role_of(name: str) -> Role:
    return next((role for role, pattern in _COMPILED if pattern.fullmatch(name)), Role.TENSOR)
