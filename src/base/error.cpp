#include "metagraph/base/error.h"

#include <array>

#include "metagraph/base/text.h"

namespace metagraph {

const CodeInfo& describe(Code code) {
#define METAGRAPH_ERROR_INFO(name, atlas_code, sqlstate, http_status) \
  CodeInfo{"ATLAS-" atlas_code, sqlstate, http_status},
  static constexpr std::array kTable{METAGRAPH_ERRORS(METAGRAPH_ERROR_INFO)};
#undef METAGRAPH_ERROR_INFO
  return kTable[static_cast<std::size_t>(code)];
}

Error Error::within(std::string_view place) const {
  return {code_, cat(place, ": ", message_), hint_};
}

}  // namespace metagraph
