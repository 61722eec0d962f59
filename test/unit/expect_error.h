#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string_view>

#include "metagraph/base/error.h"

namespace metagraph {

inline testing::AssertionResult raises(const std::function<void()>& action, Code code,
                                       std::string_view words) {
  try {
    action();
  } catch (const Error& error) {
    const std::string said = error.message() + " HINT: " + error.hint();
    if (error.code() == code && said.find(words) != std::string::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << describe(error.code()).atlas_code << " " << said;
  }
  return testing::AssertionFailure() << "no error";
}

}  // namespace metagraph

/// Expects `statement` to throw an Error with `code` whose message or hint contains `words`.
#define EXPECT_ERROR(statement, code, words) \
  EXPECT_TRUE(::metagraph::raises([&] { statement; }, code, words))
