#include "metagraph/pg/text_rules.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/pg/guard.h"

namespace metagraph::pg {
namespace {

// Java knows these besides the IANA's names.
constexpr auto kJavaZones = std::to_array<std::string_view>(
    {"ACT", "AET", "AGT", "ART", "AST", "BET", "BST", "CAT", "CNT", "CST", "CTT", "EAT", "ECT",
     "IET", "IST", "JST", "MIT", "NET", "NST", "PLT", "PNT", "PRT", "PST", "SST", "VST"});

std::vector<pg_wchar> code_points(std::string_view text) {
  std::vector<pg_wchar> points;
  while (!text.empty()) points.push_back(pop_code_point(text));
  return points;
}

// Options such as (?i) count only at the very start.
std::string anchored(std::string_view pattern) {
  const bool has_options =
      pattern.starts_with("(?") && pattern.size() > 2 && pattern[2] >= 'a' && pattern[2] <= 'z';
  const std::size_t body = has_options ? pattern.find(')') + 1 : 0;
  return cat(pattern.substr(0, body), "^(?:", pattern.substr(body), ")$");
}

}  // namespace

bool knows_time_zone(std::string_view name) {
  const std::string terminated(name);
  return std::ranges::count(kJavaZones, name) > 0 ||
         guarded([&] { return pg_tzset(terminated.c_str()); }) != nullptr;
}

bool matches_pattern(std::string_view pattern, std::string_view text) {
  const std::vector<pg_wchar> expression = code_points(anchored(pattern));
  std::vector<pg_wchar> subject = code_points(text);
  subject.push_back(0);
  std::array<char, 200> problem{};
  const int status = guarded([&] {
    regex_t compiled;
    int result = pg_regcomp(&compiled, expression.data(), expression.size(),
                            REG_ADVANCED | REG_NOSUB, DEFAULT_COLLATION_OID);
    if (result == REG_OKAY) {
      result = pg_regexec(&compiled, subject.data(), subject.size() - 1, 0, nullptr, 0, nullptr, 0);
      pg_regfree(&compiled);
    }
    CHECK_FOR_INTERRUPTS();
    pg_regerror(result, nullptr, problem.data(), problem.size());
    return result;
  });
  if (status == REG_OKAY || status == REG_NOMATCH) return status == REG_OKAY;
  throw Error(Code::InvalidPattern,
              cat("the pattern ", in_quotes(pattern), " is not valid: ", problem.data()),
              "It must be a regular expression of PostgreSQL.");
}

}  // namespace metagraph::pg
