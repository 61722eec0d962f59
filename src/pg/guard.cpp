#include "metagraph/pg/guard.h"

#include <new>

#include "metagraph/base/error.h"

namespace metagraph::pg {
namespace {

// An exception must not pass through PG_TRY, which would leave the server's handler dangling.
void run_catching(void (*body)(void*), void* state, std::exception_ptr& thrown) {
  try {
    body(state);
  } catch (...) {
    thrown = std::current_exception();
  }
}

ErrorData* run_trapping(void (*body)(void*), void* state, std::exception_ptr& thrown) {
  MemoryContext memory = CurrentMemoryContext;
  ErrorData* volatile raised = nullptr;
  PG_TRY();
  { run_catching(body, state, thrown); }
  PG_CATCH();
  {
    MemoryContextSwitchTo(TopTransactionContext != nullptr ? TopTransactionContext
                                                           : TopMemoryContext);
    raised = CopyErrorData();
    FlushErrorState();
    MemoryContextSwitchTo(memory);
  }
  PG_END_TRY();
  return raised;
}

// An error on its way out, in memory that needs neither allocation nor destruction.
struct Report {
  ErrorData* from_server;
  int sqlstate;
  const char* atlas_code;
  std::array<char, 2048> message;
  std::array<char, 1024> hint;
};

template <std::size_t Size>
void keep(std::string_view text, std::array<char, Size>& buffer) {
  std::size_t size = std::min(text.size(), Size - 1);
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;  // In a character.
  buffer[text.copy(buffer.data(), size)] = '\0';
}

bool run_reporting(void (*body)(void*), void* state, Report& report) {
  const auto describe_as = [&](int sqlstate, const char* atlas_code, std::string_view message,
                               std::string_view hint) {
    report.from_server = nullptr;
    report.sqlstate = sqlstate;
    report.atlas_code = atlas_code;
    keep(message, report.message);
    keep(hint, report.hint);
  };
  const char* const internal = describe(Code::DamagedData).atlas_code;
  try {
    body(state);
    return true;
  } catch (const ServerError& error) {
    report.from_server = error.data();
  } catch (const Error& error) {
    const CodeInfo& info = describe(error.code());
    const char* s = info.sqlstate;
    describe_as(MAKE_SQLSTATE(s[0], s[1], s[2], s[3], s[4]), info.atlas_code, error.message(),
                error.hint());
  } catch (const std::bad_alloc&) {
    describe_as(ERRCODE_OUT_OF_MEMORY, internal, "out of memory", {});
  } catch (const std::exception& error) {
    describe_as(ERRCODE_INTERNAL_ERROR, internal, error.what(), {});
  } catch (...) {
    describe_as(ERRCODE_INTERNAL_ERROR, internal, "unknown exception", {});
  }
  return false;
}

}  // namespace

void detail::run_guarded(void (*body)(void*), void* state) {
  std::exception_ptr thrown;
  if (ErrorData* raised = run_trapping(body, state, thrown)) throw ServerError(raised);
  if (thrown) std::rethrow_exception(thrown);
}

void detail::run_at_border(void (*body)(void*), void* state) {
  Report report;
  if (run_reporting(body, state, report)) return;
  if (report.from_server != nullptr) ReThrowError(report.from_server);
  ereport(ERROR, errcode(report.sqlstate), errmsg_internal("%s", report.message.data()),
          errdetail_internal("%s", report.atlas_code),
          report.hint[0] != '\0' ? errhint("%s", report.hint.data()) : 0);
}

void check_for_interrupts() {
  if (INTERRUPTS_PENDING_CONDITION()) guarded([] { CHECK_FOR_INTERRUPTS(); });
}

void warn(std::string_view message, std::string_view hint) {
  guarded([&] {
    ereport(WARNING, errmsg_internal("%.*s", static_cast<int>(message.size()), message.data()),
            hint.empty() ? 0 : errhint("%.*s", static_cast<int>(hint.size()), hint.data()));
  });
}

}  // namespace metagraph::pg
