#include "metagraph/pg/text_rules.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "metagraph/base/error.h"
#include "metagraph/base/interrupt.h"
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
  while (!text.empty()) {
    checkpoint();
    points.push_back(pop_code_point(text));
  }
  return points;
}

[[noreturn]] void reject_pattern(std::string_view pattern, std::string_view problem) {
  throw Error(Code::InvalidPattern,
              cat("the pattern ", in_quotes(pattern), " cannot be used: ", problem),
              "Change the option validPattern with metagraph.update_types().");
}

struct Spelling {
  std::string_view java;
  std::string_view server;
};

// What follows a backslash in Java, and the members of that class. Most are ASCII only.
constexpr auto kClasses = std::to_array<Spelling>({{"d", "0-9"},
                                                   {"w", "a-zA-Z0-9_"},
                                                   {"s", R"( \t\n\v\f\r)"},
                                                   {"p{L}", "[:alpha:]"},
                                                   {"p{Lu}", "[:upper:]"},
                                                   {"p{Ll}", "[:lower:]"},
                                                   {"p{N}", "[:digit:]"},
                                                   {"p{Alpha}", "a-zA-Z"},
                                                   {"p{Upper}", "A-Z"},
                                                   {"p{Lower}", "a-z"},
                                                   {"p{Digit}", "0-9"},
                                                   {"p{Alnum}", "a-zA-Z0-9"},
                                                   {"p{XDigit}", "0-9a-fA-F"},
                                                   {"p{Punct}", R"(!-/:-@\[-`{-~)"}});

// The server reads these too, but means something else by them.
constexpr auto kEscapes =
    std::to_array<Spelling>({{"b", R"(\y)"}, {"B", R"(\Y)"}, {"z", R"(\Z)"}, {"x", R"(\u00)"}});

// Turns a pattern of Java's into one of the server's that must match a whole string. What neither
// this nor the server understands is an error, so that no pattern quietly means something else.
class PatternTranslator {
 public:
  explicit PatternTranslator(std::string_view pattern) : pattern_(pattern), rest_(pattern) {}

  std::string run() && {
    const std::string_view flags = take_flags();
    const std::string_view dot = flags.find('s') == std::string_view::npos ? R"([^\n\r])" : ".";
    out_ = cat(flags.find('i') == std::string_view::npos ? "" : "(?i)", R"(\A(?:)");
    int depth = 0;
    while (!rest_.empty()) {
      checkpoint();
      if (take("\\")) {
        put_escape(false);
      } else if (take("[")) {
        put_brackets();
      } else if (take(".")) {
        out_ += dot;
      } else {
        depth += rest_[0] == '(' ? 1 : rest_[0] == ')' ? -1 : 0;
        if (depth < 0) reject_pattern(pattern_, "parentheses () not balanced");
        copy_byte();
      }
    }
    return cat(out_, R"()\Z)");
  }

 private:
  bool take(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  void copy_byte() {
    if (rest_.empty()) reject_pattern(pattern_, "it ends too soon");
    out_ += rest_[0];
    rest_.remove_prefix(1);
  }

  std::string_view take_flags() {
    for (const std::string_view flags : {"(?i)", "(?s)", "(?is)", "(?si)"}) {
      if (take(flags)) return flags;
    }
    return {};
  }

  void put_brackets() {
    out_ += take("^") ? "[^" : "[";
    for (bool is_first = true; is_first || !take("]"); is_first = false) {
      checkpoint();
      if (take("[") || take("&&")) reject_pattern(pattern_, "classes cannot be combined");
      if (take("\\")) {
        put_escape(true);
      } else {
        copy_byte();
      }
    }
    out_ += ']';
  }

  void put_escape(bool in_brackets) {
    if (take("Q")) return put_quotation();
    for (const auto& [java, members] : kClasses) {
      if (take(java)) {
        out_ += in_brackets ? cat(members) : cat('[', members, ']');
        // In Java a hyphen after a class starts no range.
        if (in_brackets && take("-")) out_ += R"(\-)";
        return;
      }
      // A capital letter stands for all other characters.
      if (!in_brackets && take(cat(static_cast<char>(java[0] - 'a' + 'A'), java.substr(1)))) {
        out_ += cat("[^", members, ']');
        return;
      }
    }
    for (const auto& [java, server] : kEscapes) {
      if (!take(java)) continue;
      out_ += server;
      return;
    }
    out_ += '\\';
    copy_byte();
  }

  void put_quotation() {
    while (!rest_.empty() && !take("\\E")) {
      checkpoint();
      if (std::string_view(R"(\^$.|?*+()[]{}-)").find(rest_[0]) != std::string_view::npos)
        out_ += '\\';
      copy_byte();
    }
  }

  std::string_view pattern_;
  std::string_view rest_;
  std::string out_;
};

}  // namespace

bool knows_time_zone(std::string_view name) {
  const std::string terminated(name);
  return std::ranges::count(kJavaZones, name) > 0 ||
         guarded([&] { return pg_tzset(terminated.c_str()); }) != nullptr;
}

bool matches_pattern(std::string_view pattern, std::string_view text) {
  const std::vector<pg_wchar> expression = code_points(PatternTranslator(pattern).run());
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
  reject_pattern(pattern, problem.data());
}

bool matches_cached_pattern(std::string_view pattern, std::string_view text) {
  const std::string translated = PatternTranslator(pattern).run();
  return guarded([&] {
    auto* expression = cstring_to_text(translated.c_str());
    const bool matches = RE_compile_and_execute(expression, const_cast<char*>(text.data()),
                                                static_cast<int>(text.size()), REG_ADVANCED,
                                                DEFAULT_COLLATION_OID, 0, nullptr);
    pfree(expression);
    return matches;
  });
}

}  // namespace metagraph::pg
