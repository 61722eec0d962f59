#include "metagraph/cli/commands.h"
#include "metagraph/cli/gateway/settings.h"

namespace metagraph::cli {
namespace {

void add_seconds(CLI::App& command, const std::string& name, gateway::Seconds& value,
                 const std::string& purpose) {
  constexpr int kWeek = 7 * 24 * 3600;
  command
      .add_option_function<int>(
          name, [&value](int count) { value = gateway::Seconds(count); }, purpose)
      ->check(CLI::Range(1, kWeek).description(""))
      ->type_name("SECONDS")
      ->default_str(std::to_string(value.count()));
}

void add_size(CLI::App& command, const std::string& name, unsigned& value,
              const std::string& purpose) {
  command.add_option(name, value, purpose)
      ->check(CLI::Range(1, 100'000).description(""))
      ->type_name("N")
      ->capture_default_str();
}

}  // namespace

void add_serve_command(CLI::App& program, Context& context) {
  const auto settings = std::make_shared<gateway::Settings>();
  CLI::App& command = add_command(
      program, "serve", "Serve Atlas's REST API. Its users are PostgreSQL roles",
      {"serve --db postgresql://db.example.com/catalog",
       "serve --db dbname=catalog --listen 0.0.0.0:21443 --tls-cert cert.pem --tls-key key.pem"});
  command.add_option("--listen", settings->listen, "Port 0 is any free one")
      ->type_name("HOST:PORT")
      ->capture_default_str();
  CLI::Option* certificate =
      command.add_option("--tls-cert", settings->certificate_file, "The certificate chain, as PEM")
          ->check(CLI::Validator(CLI::ExistingFile).description(""))
          ->type_name("FILE");
  certificate->needs(command.add_option("--tls-key", settings->key_file, "Its private key, as PEM")
                         ->check(CLI::Validator(CLI::ExistingFile).description(""))
                         ->type_name("FILE")
                         ->needs(certificate));
  command.add_flag("--allow-no-password", settings->allows_no_password,
                   "Accept logins for which the database asks no password; loopback only");
  command.add_flag("--read-from-standbys", settings->reads_from_standbys,
                   "Send reads to a standby that has the role's own writes");
  add_size(command, "--pool-size", settings->pool_size,
           "Connections to each database, for all roles");
  add_size(command, "--max-clients", settings->max_clients, "Connections from clients");
  command.add_option("--max-body", settings->max_body, "The size of a request's body")
      ->transform(CLI::AsSizeValue(false).description(""))
      ->check(CLI::Range(1, 1 << 29).description(""))
      ->type_name("SIZE")
      ->default_str("64MB");
  add_seconds(command, "--wait-timeout", settings->wait_timeout,
              "For a free connection, or a database that is down");
  add_seconds(command, "--call-timeout", settings->call_timeout, "For the SQL call of a request");
  add_seconds(command, "--client-timeout", settings->client_timeout, "For a silent client");
  add_seconds(command, "--drain-timeout", settings->drain_timeout,
              "For open requests after SIGTERM");
  add_seconds(command, "--session-timeout", settings->session_timeout, "For an unused cookie");
  add_seconds(command, "--login-lifetime", settings->login_lifetime,
              "How long a password works before the database is asked again");
  command.add_option("--log-level", settings->log_level, "debug logs every request")
      ->check(CLI::IsMember({"debug", "info", "warning", "error"}))
      ->capture_default_str();
  command.callback([settings, &context] {
    settings->database_url = context.options.url;
    settings->tenant = context.options.tenant;
    gateway::serve(*settings);
  });
}

}  // namespace metagraph::cli
