#include "metagraph/cli/commands.h"

namespace metagraph::cli {

void add_kafka_command(CLI::App& /*program*/, Context& /*context*/) {}

}  // namespace metagraph::cli
