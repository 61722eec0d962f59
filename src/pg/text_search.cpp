#include "metagraph/pg/text_search.h"

#include "metagraph/base/interrupt.h"
#include "metagraph/pg/guard.h"

namespace metagraph::pg {
namespace {

using catalog::WordQuery;

constexpr std::size_t kMostAlternatives = 64;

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

// With the lexemes that each word may be stored as.
WordQuery in_lexemes(const WordQuery& query, catalog::Grades in_use) {
  checkpoint();
  for (catalog::Grade grade = 0; grade <= catalog::kBestGrade; ++grade) {
    if (grade % catalog::kGradesPerWeight < static_cast<int>(query.least_share))
      in_use.reset(grade);
  }
  if (catalog::is_key(query.text)) return query;
  std::vector<WordQuery> parts;
  for (const WordQuery& part : query.parts) parts.push_back(in_lexemes(part, in_use));
  if (!parts.empty()) return {query.kind, {}, std::move(parts)};
  for (catalog::Grade grade = query.least_grade; grade <= catalog::kBestGrade; ++grade) {
    if (in_use[grade]) parts.push_back({query.kind, letter_of(grade) + query.text});
  }
  if (parts.empty()) return WordQuery::word(letter_of(catalog::kBestGrade + 1) + query.text);
  return WordQuery::any(std::move(parts));
}

// Without groups of one part, and without groups inside others of their kind.
WordQuery flattened(const WordQuery& query) {
  WordQuery flat{query.kind, query.text};
  for (const WordQuery& part : query.parts) {
    WordQuery own = flattened(part);
    if (own.kind == flat.kind) {
      std::ranges::move(own.parts, std::back_inserter(flat.parts));
    } else {
      flat.parts.push_back(std::move(own));
    }
  }
  return flat.parts.size() == 1 ? std::move(flat.parts[0]) : std::move(flat);
}

void put_query(std::string& out, const WordQuery& query);

// In halves, because the server recurses over a chain of operators.
void put_parts(std::string& out, std::span<const WordQuery> parts, char operation) {
  if (parts.size() == 1) return put_query(out, parts[0]);
  put_parts(out += '(', parts.first(parts.size() / 2), operation);
  put_parts(out += operation, parts.subspan(parts.size() / 2), operation);
  out += ')';
}

void put_query(std::string& out, const WordQuery& query) {
  checkpoint();
  if (query.kind == WordQuery::Kind::All) return put_parts(out, query.parts, '&');
  if (query.kind == WordQuery::Kind::Any) return put_parts(out, query.parts, '|');
  out += '\'';
  for (const char c : query.text) out.append(c == '\'' || c == '\\' ? 2 : 1, c);
  out += query.kind == WordQuery::Kind::Prefix ? "':*" : "'";
}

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
  WordQuery whole = flattened(in_lexemes(query, in_use));
  if (whole.kind != WordQuery::Kind::All) whole = WordQuery::all({std::move(whole)});
  WordQuery& longest = *std::ranges::max_element(
      whole.parts, {}, [](const WordQuery& each) { return each.parts.size(); });
  const std::vector<WordQuery> alternatives =
      longest.kind == WordQuery::Kind::Any ? longest.parts : std::vector{longest};

  ArrayBuildState* array =
      guarded([] { return initArrayResult(TSQUERYOID, CurrentMemoryContext, false); });
  for (std::span rest(alternatives); !rest.empty();) {
    const std::span some = rest.first(std::min(rest.size(), kMostAlternatives));
    rest = rest.subspan(some.size());
    longest = WordQuery::any({some.begin(), some.end()});
    std::string text;
    put_query(text, whole);
    guarded([&] {
      accumArrayResult(array, DirectFunctionCall1(tsqueryin, CStringGetDatum(text.c_str())), false,
                       TSQUERYOID, CurrentMemoryContext);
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
