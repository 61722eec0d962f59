// The directory's words as the server's tsvector, and tests of them as its tsquery.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "metagraph/catalog/directory.h"
#include "metagraph/pg/server.h"

namespace metagraph::pg {

// A word's lexeme starts with a character for its grade. A tsvector's own weights are only four,
// and are not in the index, which therefore could not find the best of many matches.

/// Replaces `out` with a tsvector, less its length word. It does not call the server.
void write_tsvector(std::string& out, std::span<const catalog::Word> words);

/// Replaces `words` with views of `tsvector` or of a copy. It must run inside guarded().
void read_tsvector(Datum tsvector, std::vector<catalog::Word>& words);

/// A tsquery[] of which a row matches one if it matches `query`. Each is short, so a long list of
/// alternatives is split, and of many parts that must all hold some are left out.
Datum tsqueries_datum(const catalog::WordQuery& query, const catalog::Grades& in_use);

/// For set_decomposer().
std::u32string decompose(char32_t code);

}  // namespace metagraph::pg
