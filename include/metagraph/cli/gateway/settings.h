// What the operator sets, with the defaults.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "metagraph/cli/database.h"

namespace metagraph::cli::gateway {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::seconds;

struct Settings {
  std::string database_url;
  Text tenant;
  std::string listen = "127.0.0.1:21000";
  std::string certificate_file;
  std::string key_file;
  bool allows_no_password = false;
  bool reads_from_standbys = false;
  std::string log_level = "info";

  unsigned pool_size = 16;
  unsigned max_clients = 512;
  std::size_t max_body = 64U << 20U;

  Seconds wait_timeout{10};
  Seconds call_timeout{300};
  Seconds client_timeout{60};
  Seconds drain_timeout{25};
  Seconds login_lifetime{60};
  Seconds session_timeout{3600};

  bool uses_tls() const { return !certificate_file.empty(); }
};

/// Serves until SIGTERM or SIGINT, and then drains. Throws Failure if it cannot start.
void serve(const Settings& settings);

}  // namespace metagraph::cli::gateway
