// The border between the server's errors, which are longjmps, and C++ exceptions.
//
// Every call into the server that can raise goes through guarded(), and every call from the
// server through at_border(). A server error is never swallowed: it travels as a ServerError to
// the border and is raised again there, whole. Destructors never call the server; what they would
// release is released by the abort that follows.
#pragma once

#include <exception>
#include <string_view>
#include <type_traits>

#include "metagraph/pg/server.h"

namespace metagraph::pg {

class ServerError : public std::exception {
 public:
  explicit ServerError(ErrorData* data) : data_(data) {}

  /// It lives as long as the top transaction.
  ErrorData* data() const { return data_; }
  const char* what() const noexcept override { return data_->message; }

 private:
  ErrorData* data_;
};

namespace detail {
void run_guarded(void (*body)(void*), void* state);
void run_at_border(void (*body)(void*), void* state);

template <typename Body>
auto run_through(void (*runner)(void (*)(void*), void*), Body& body) {
  using Result = std::invoke_result_t<Body&>;
  if constexpr (std::is_void_v<Result>) {
    runner([](void* state) { (*static_cast<Body*>(state))(); }, &body);
  } else {
    static_assert(std::is_trivially_destructible_v<Result>);
    Result result{};
    auto keep_result = [&] { result = body(); };
    run_through(runner, keep_result);
    return result;
  }
}
}  // namespace detail

/// Runs `body`, which may throw, and turns a server error into a ServerError. While it calls the
/// server, `body` must own nothing that has a destructor.
template <typename Body>
auto guarded(Body body) {
  return detail::run_through(detail::run_guarded, body);
}

/// Runs `body`, and raises whatever it throws as a server error once the stack is unwound.
/// Atlas's error code is the error's DETAIL.
template <typename Body>
auto at_border(Body body) {
  return detail::run_through(detail::run_at_border, body);
}

/// Honours cancel and statement_timeout. This is the handler behind checkpoint().
void check_for_interrupts();

void warn(std::string_view message, std::string_view hint = {});

}  // namespace metagraph::pg
