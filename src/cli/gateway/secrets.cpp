#include "metagraph/cli/gateway/secrets.h"

#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <stdexcept>

#include "metagraph/base/text.h"
#include "metagraph/cli/gateway/http.h"

namespace metagraph::cli::gateway {
namespace {

unsigned char* bytes_of(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

}  // namespace

std::string random_token(int bytes) {
  std::string random(bytes, '\0');
  if (RAND_bytes(bytes_of(random), bytes) != 1) throw std::runtime_error("no random bytes");
  return hex_of(random);
}

std::string digest_of(std::string_view secret) {
  static const std::string kSalt = random_token();
  const std::string salted = cat(kSalt, secret);
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  if (EVP_Digest(salted.data(), salted.size(), bytes_of(digest), nullptr, EVP_sha256(), nullptr) !=
      1) {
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
