// The program's commands. Each function adds those of one area, and they run when they are parsed.
#pragma once

#include <CLI/CLI.hpp>
#include <memory>

#include "metagraph/cli/context.h"

namespace metagraph::cli {

void add_tenant_commands(CLI::App& program, Context& context);
void add_source_commands(CLI::App& program, Context& context);
void add_type_commands(CLI::App& program, Context& context);
void add_entity_commands(CLI::App& program, Context& context);
void add_tag_commands(CLI::App& program, Context& context);
void add_policy_commands(CLI::App& program, Context& context);
void add_time_commands(CLI::App& program, Context& context);
void add_import_command(CLI::App& program, Context& context);
void add_export_command(CLI::App& program, Context& context);
void add_crawl_command(CLI::App& program, Context& context);
void add_kafka_command(CLI::App& program, Context& context);
void add_serve_command(CLI::App& program, Context& context);
void add_completion_command(CLI::App& program);

/// `examples` are whole command lines, less the program's name.
CLI::App& add_command(CLI::App& parent, const std::string& name, const std::string& purpose,
                      const std::vector<std::string>& examples = {});

/// One that has only other commands.
CLI::App& add_group(CLI::App& parent, const std::string& name, const std::string& purpose,
                    const std::vector<std::string>& examples);

/// A required positional argument that names an entity, for Context::guid_of().
void add_entity(CLI::App& command, std::string& entity);

/// An option whose value stays NULL unless it is given.
CLI::Option& add_text(CLI::App& command, const std::string& name, Text& value,
                      const std::string& purpose);

/// In decimal, as the server reads it.
CLI::Validator whole_number(std::int64_t least, std::int64_t most = INT64_MAX);

/// A URL or a connection string.
CLI::Validator libpq_url();

/// add_text() for a number from 1.
CLI::Option& add_count(CLI::App& command, const std::string& name, Text& value,
                       const std::string& purpose);

}  // namespace metagraph::cli
