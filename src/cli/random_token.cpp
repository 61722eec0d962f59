#include "metagraph/cli/random_token.h"

#include <openssl/rand.h>

#include <stdexcept>

#include "metagraph/base/text.h"

namespace metagraph::cli {

std::string random_token(int bytes) {
  std::string random(bytes, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(random.data()), bytes) != 1) {
    throw std::runtime_error("no random bytes");
  }
  return hex_of(random);
}

}  // namespace metagraph::cli
