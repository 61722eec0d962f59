// A module for test servers that makes one step of a call fail.
//
// After SET LOCAL faults.countdown = N, the fault that faults.kind names comes at the Nth statement
// or C++ allocation. To replace operator new, it must also be in the server's LD_PRELOAD.
#include <malloc.h>

#include <array>
#include <climits>
#include <cstddef>
#include <cstdlib>
#include <new>

#include "metagraph/pg/server.h"

// pg_ctl preloads it too, and lacks these.
#pragma weak ExecutorStart_hook
#pragma weak InterruptPending
#pragma weak QueryCancelPending

namespace {

enum Kind : std::uint8_t { Statement, Allocation, Cancel };

constexpr std::array<config_enum_entry, 4> kKinds{
    {{"statement", Statement}, {"allocation", Allocation}, {"cancel", Cancel}, {}}};

int kind = Statement;
int countdown = 0;
std::int64_t injected = 0;
std::int64_t live_bytes = 0;

bool is_due(Kind wanted) {
  if (kind != wanted || countdown == 0 || --countdown > 0) return false;
  ++injected;
  return true;
}

void start_statement(QueryDesc* query, int flags) {
  if (is_due(Statement)) ereport(ERROR, errcode(ERRCODE_IO_ERROR), errmsg("injected fault"));
  standard_ExecutorStart(query, flags);
}

void* allocate(std::size_t size, std::size_t alignment) {
  if (is_due(Cancel)) {
    QueryCancelPending = 1;
    InterruptPending = 1;
  }
  void* memory = is_due(Allocation) ? nullptr : memalign(alignment, size);
  if (memory == nullptr) throw std::bad_alloc();
  live_bytes += static_cast<std::int64_t>(malloc_usable_size(memory));
  return memory;
}

void release(void* memory) {
  live_bytes -= static_cast<std::int64_t>(malloc_usable_size(memory));
  std::free(memory);
}

}  // namespace

// The library's other forms call these.
void* operator new(std::size_t size) { return allocate(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return allocate(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { release(memory); }

extern "C" {

PG_MODULE_MAGIC;

void _PG_init();   // NOLINT(bugprone-reserved-identifier,readability-*)
void _PG_init() {  // NOLINT(bugprone-reserved-identifier,readability-*)
  DefineCustomEnumVariable("faults.kind", "What fails.", nullptr, &kind, Statement, kKinds.data(),
                           PGC_USERSET, 0, nullptr, nullptr, nullptr);
  DefineCustomIntVariable("faults.countdown", "The steps until it does.", nullptr, &countdown, 0, 0,
                          INT_MAX, PGC_USERSET, 0, nullptr, nullptr, nullptr);
  ExecutorStart_hook = start_statement;
}

PG_FUNCTION_INFO_V1(faults_injected);
Datum faults_injected(FunctionCallInfo /*call*/) { return Int64GetDatum(injected); }

PG_FUNCTION_INFO_V1(faults_live_bytes);
Datum faults_live_bytes(FunctionCallInfo /*call*/) { return Int64GetDatum(live_bytes); }
}
