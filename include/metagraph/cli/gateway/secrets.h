// Passwords, and what stands for them.
#pragma once

#include <string>
#include <string_view>

namespace metagraph::cli::gateway {

/// Stands for a secret in comparisons and as a key, whose timing then tells nothing about it.
std::string digest_of(std::string_view secret);

struct Credentials {
  /// Throws Refusal (401) for what can be no role or password.
  Credentials(std::string role_name, std::string role_password);

  std::string role;
  std::string password;
  std::string digest;  ///< Of both.
};

}  // namespace metagraph::cli::gateway
