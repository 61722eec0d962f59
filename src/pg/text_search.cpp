#include "metagraph/pg/text_search.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/pg/guard.h"

namespace metagraph::pg {
namespace {

using catalog::WordQuery;

// The index takes a time that grows with the square of a tsquery's length, and cannot be cancelled
// meanwhile.
constexpr std::size_t kMostAlternatives = 64;
constexpr std::size_t kMostLexemes = 160;

// It follows the signs that keys start with.
constexpr char kGradeZero = '@';

char letter_of(catalog::Grade grade) { return static_cast<char>(kGradeZero + grade); }

// A tsvector with a short header is not aligned.
template <typename T>
T get(const char* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return value;
}

// Without groups of one part or inside others of their kind, and with shares at the words alone.
WordQuery flattened(const WordQuery& query, catalog::Share least_share) {
  checkpoint();
  WordQuery flat{
      query.kind, query.text, {}, query.least_grade, std::max(query.least_share, least_share)};
  for (const WordQuery& part : query.parts) {
    WordQuery own = flattened(part, flat.least_share);
    if (own.kind == flat.kind) {
      std::ranges::move(own.parts, std::back_inserter(flat.parts));
    } else {
      flat.parts.push_back(std::move(own));
    }
  }
  return flat.parts.size() == 1 ? std::move(flat.parts[0]) : std::move(flat);
}

// Writes a query as the texts of short tsqueries.
class QueryWriter {
 public:
  struct Text {
    std::string text;
    std::size_t lexemes = 0;
  };
  using Alternatives = std::vector<Text>;

  explicit QueryWriter(const catalog::Grades& in_use) : in_use_(in_use) {}

  Alternatives write(const WordQuery& query) {
    checkpoint();
    if (query.kind == WordQuery::Kind::All) return write_all(query.parts);
    Alternatives any;
    for (const WordQuery& part : query.parts) {
      for (const Text& each : write(part)) add(any, each);
    }
    if (!query.parts.empty()) return any;
    if (catalog::is_key(query.text)) return {lexeme("", query)};
    for (catalog::Grade grade = query.least_grade; grade <= catalog::kBestGrade; ++grade) {
      if (in_use_[grade] &&
          grade % catalog::kGradesPerWeight >= static_cast<int>(query.least_share)) {
        add(any, lexeme(cat(letter_of(grade)), query));
      }
    }
    return any.empty() ? Alternatives{lexeme(cat(letter_of(catalog::kBestGrade + 1)), query)} : any;
  }

 private:
  static Text lexeme(std::string_view lead, const WordQuery& word) {
    std::string out = "'";
    for (const char c : cat(lead, word.text)) out.append(c == '\'' || c == '\\' ? 2 : 1, c);
    return {out + (word.kind == WordQuery::Kind::Prefix ? "':*" : "'"), 1};
  }

  static void add(Alternatives& any, const Text& one) {
    if (any.empty() || any.back().lexemes + one.lexemes > kMostAlternatives)
      return any.push_back(one);
    (any.back().text += '|') += one.text;
    any.back().lexemes += one.lexemes;
  }

  // It keeps the short parts that fit, and of the long ones, whose product would be needed, one.
  Alternatives write_all(std::span<const WordQuery> parts) {
    Text common;
    Alternatives shortest;
    // The end of a path or a qualified name says the most.
    for (std::size_t i = parts.size(); i-- > 0;) {
      Alternatives own = write(parts[i]);
      if (own.size() > 1) {
        if (shortest.empty() || own.size() < shortest.size()) shortest = std::move(own);
      } else if (common.lexemes == 0 || common.lexemes + own[0].lexemes <= kMostLexemes) {
        common = both(common, own[0]);
      }
    }
    if (shortest.empty()) return {common};
    for (Text& each : shortest) {
      if (each.lexemes + common.lexemes <= kMostLexemes + kMostAlternatives)
        each = both(common, each);
    }
    return shortest;
  }

  static Text both(const Text& a, const Text& b) {
    return {cat(a.text, a.lexemes == 0 ? "(" : "&(", b.text, ')'), a.lexemes + b.lexemes};
  }

  const catalog::Grades& in_use_;
};

}  // namespace

void write_tsvector(std::string& out, std::span<const catalog::Word> words) {
  const auto count = static_cast<int32>(words.size());
  out.assign(reinterpret_cast<const char*>(&count), sizeof count);
  out.resize(out.size() + words.size() * sizeof(WordEntry));
  const std::size_t texts = out.size();
  for (std::size_t i = 0; i < words.size(); ++i) {
    WordEntry entry{};
    entry.pos = out.size() - texts;
    if (words[i].grade > 0) out += letter_of(words[i].grade);
    out += words[i].text;
    entry.len = out.size() - texts - entry.pos;
    std::memcpy(&out[sizeof(int32) + i * sizeof entry], &entry, sizeof entry);
  }
}

void read_tsvector(Datum tsvector, std::vector<catalog::Word>& words) {
  const char* start = VARDATA_ANY(PG_DETOAST_DATUM_PACKED(tsvector));
  words.resize(get<int32>(start));
  const char* entries = start + sizeof(int32);
  const char* texts = entries + words.size() * sizeof(WordEntry);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto entry = get<WordEntry>(entries + i * sizeof(WordEntry));
    const std::string_view lexeme(texts + entry.pos, entry.len);
    const catalog::Grade grade = std::max(lexeme[0] - kGradeZero, 0);
    words[i] = {grade, lexeme.substr(grade > 0 ? 1 : 0)};
  }
}

Datum tsqueries_datum(const WordQuery& query, const catalog::Grades& in_use) {
  ArrayBuildState* array =
      guarded([] { return initArrayResult(TSQUERYOID, CurrentMemoryContext, false); });
  for (const auto& each : QueryWriter(in_use).write(flattened(query, catalog::Share::None))) {
    guarded([&] {
      CHECK_FOR_INTERRUPTS();
      accumArrayResult(array, DirectFunctionCall1(tsqueryin, CStringGetDatum(each.text.c_str())),
                       false, TSQUERYOID, CurrentMemoryContext);
    });
  }
  return guarded([&] { return makeArrayResult(array, CurrentMemoryContext); });
}

std::u32string decompose(char32_t code) {
  const std::array<pg_wchar, 2> input{code, 0};
  pg_wchar* parts = guarded([&] { return unicode_normalize(UNICODE_NFKD, input.data()); });
  std::u32string result(parts, parts + pg_wchar_strlen(parts));
  guarded([&] { pfree(parts); });
  return result;
}

}  // namespace metagraph::pg
