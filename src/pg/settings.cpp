#include "metagraph/pg/settings.h"

#include "metagraph/base/arena.h"
#include "metagraph/pg/server.h"

namespace metagraph::pg {
namespace {

constexpr const char* kDefaultTenant = "default";
constexpr int kDefaultMemoryMb = 1024;
constexpr int kLeastMemoryMb = 16;

char* tenant = nullptr;
int max_memory_mb = kDefaultMemoryMb;

void assign_max_memory(int megabytes, void* /*extra*/) {
  set_memory_budget(static_cast<std::size_t>(megabytes) << 20U);
}

}  // namespace

void define_settings() {
  DefineCustomStringVariable("metagraph.tenant", "The tenant of a call that names none.", nullptr,
                             &tenant, kDefaultTenant, PGC_USERSET, 0, nullptr, nullptr, nullptr);
  DefineCustomIntVariable("metagraph.max_memory",
                          "The most memory for the documents, cells and results of one call.",
                          nullptr, &max_memory_mb, kDefaultMemoryMb, kLeastMemoryMb, INT_MAX,
                          PGC_SUSET, GUC_UNIT_MB, nullptr, assign_max_memory, nullptr);
  MarkGUCPrefixReserved("metagraph");
}

std::string_view default_tenant() { return *tenant == '\0' ? kDefaultTenant : tenant; }

}  // namespace metagraph::pg
