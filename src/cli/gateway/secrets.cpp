#include "metagraph/cli/gateway/secrets.h"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include <stdexcept>

#include "metagraph/base/text.h"
#include "metagraph/cli/gateway/http.h"
#include "metagraph/cli/random_token.h"

namespace metagraph::cli::gateway {

std::string digest_of(std::string_view secret) {
  static const std::string kSalt = random_token();
  const std::string salted = cat(kSalt, secret);
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  auto* bytes = reinterpret_cast<unsigned char*>(digest.data());
  if (EVP_Digest(salted.data(), salted.size(), bytes, nullptr, EVP_sha256(), nullptr) != 1) {
    throw std::runtime_error("no SHA-256");
  }
  return digest;
}

Credentials::Credentials(std::string role_name, std::string role_password)
    : role(std::move(role_name)),
      password(std::move(role_password)),
      digest(digest_of(cat(role, '\0', password))) {
  constexpr std::size_t kLongestRole = 63;  // The server would cut a longer name short.
  if (role.empty() || role.size() > kLongestRole ||
      cat(role, password).find('\0') != std::string::npos) {
    throw Refusal(401, Code::AccessDenied, "the user name or password is wrong");
  }
}

}  // namespace metagraph::cli::gateway
