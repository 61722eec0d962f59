#include "metagraph/pg/settings.h"

#include "metagraph/base/arena.h"
#include "metagraph/pg/server.h"

namespace metagraph::pg {
namespace {

constexpr const char* kDefaultTenant = "default";
constexpr int kDefaultMemoryMb = 1024;
constexpr int kLeastMemoryMb = 16;
constexpr int kDefaultCacheKb = 64 * 1024;
constexpr int kDefaultIntervalSeconds = 60;
constexpr std::size_t kLongestLabel = 1000;

char* tenant = nullptr;
char* label = nullptr;
bool worker = true;
bool direct_access = true;
int cache_kb = kDefaultCacheKb;
int interval_seconds = kDefaultIntervalSeconds;
int max_memory_mb = kDefaultMemoryMb;

void assign_max_memory(int megabytes, void* /*extra*/) {
  set_memory_budget(static_cast<std::size_t>(megabytes) << 20U);
}

bool check_label(char** value, void** /*extra*/, GucSource /*source*/) {
  if (std::strlen(*value) <= kLongestLabel) return true;
  GUC_check_errmsg("metagraph.actor_label is longer than %zu bytes", kLongestLabel);
  return false;
}

}  // namespace

void define_settings() {
  DefineCustomStringVariable("metagraph.tenant", "The tenant of a call that names none.", nullptr,
                             &tenant, kDefaultTenant, PGC_USERSET, 0, nullptr, nullptr, nullptr);
  DefineCustomIntVariable("metagraph.max_memory",
                          "The most memory for the documents, cells and results of one call.",
                          nullptr, &max_memory_mb, kDefaultMemoryMb, kLeastMemoryMb, INT_MAX,
                          PGC_SUSET, GUC_UNIT_MB, nullptr, assign_max_memory, nullptr);
  DefineCustomIntVariable("metagraph.cache_size",
                          "The most memory in which a connection keeps lineage between calls.",
                          nullptr, &cache_kb, kDefaultCacheKb, 0, INT_MAX, PGC_USERSET, GUC_UNIT_KB,
                          nullptr, nullptr, nullptr);
  DefineCustomBoolVariable("metagraph.direct_access",
                           "Whether plain tables are read and written without statements.", nullptr,
                           &direct_access, true, PGC_SUSET, 0, nullptr, nullptr, nullptr);
  DefineCustomStringVariable("metagraph.actor_label", "What history shows beside the role.",
                             nullptr, &label, "", PGC_USERSET, 0, check_label, nullptr, nullptr);
  DefineCustomBoolVariable("metagraph.worker", "Whether the background worker is used.", nullptr,
                           &worker, true, PGC_SUSET, 0, nullptr, nullptr, nullptr);
  DefineCustomIntVariable("metagraph.worker_interval",
                          "How often the worker looks at tenants that have not called it.", nullptr,
                          &interval_seconds, kDefaultIntervalSeconds, 1, SECS_PER_DAY, PGC_SIGHUP,
                          GUC_UNIT_S, nullptr, nullptr, nullptr);
  MarkGUCPrefixReserved("metagraph");
}

std::string_view default_tenant() { return *tenant == '\0' ? kDefaultTenant : tenant; }

std::string_view actor_label() { return label; }

std::size_t max_memory() { return static_cast<std::size_t>(max_memory_mb) << 20U; }

// The cache grows in steps that follow its size, and the call that takes one must afford it.
std::size_t cache_size() {
  return std::min(static_cast<std::size_t>(cache_kb) << 10U, max_memory() / 4);
}

bool direct_access_is_enabled() { return direct_access; }

bool worker_is_enabled() { return worker && IsUnderPostmaster && !IsBinaryUpgrade; }

std::chrono::seconds worker_interval() { return std::chrono::seconds(interval_seconds); }

}  // namespace metagraph::pg
