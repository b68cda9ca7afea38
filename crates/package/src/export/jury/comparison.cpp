#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

using Tokens = std::vector<std::string>;

bool is_white(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

// Whatever whitespace matters becomes tokens too.
Tokens split(const std::string& text) {
    Tokens tokens;
    for (auto start = text.begin(); start != text.end();) {
        const bool white = is_white(*start);
        const auto end = std::find_if(start, text.end(), [&](char byte) { return is_white(byte) != white; });
        if (!white || MODE == Mode::exact) tokens.emplace_back(start, end);
        else if ((MODE == Mode::lines || MODE == Mode::unordered_lines) && end != text.end()) tokens.insert(tokens.end(), std::count(start, end, '\n'), "\n");
        start = end;
    }
    if (IGNORES_CASE)
        for (std::string& token : tokens)
            for (char& byte : token)
                if (byte >= 'A' && byte <= 'Z') byte += 'a' - 'A';
    return tokens;
}

// Only under a tolerance is a token a number, and then only a finite decimal one.
bool parse_number(const std::string& token, double& value) {
    if (ABSOLUTE_TOLERANCE < 0 && RELATIVE_TOLERANCE < 0) return false;
    if (token.find_first_not_of("0123456789+-.eE") != std::string::npos) return false;
    char* end;
    value = std::strtod(token.c_str(), &end);
    return *end == '\0' && std::isfinite(value);
}

bool matches(const std::string& output, const std::string& answer) {
    double got, expected;
    if (!parse_number(answer, expected)) return output == answer;
    if (!parse_number(output, got)) return false;
    const double error = std::fabs(got - expected);
    return error <= ABSOLUTE_TOLERANCE || (RELATIVE_TOLERANCE >= 0 && error <= RELATIVE_TOLERANCE * std::fabs(expected));
}

// Words first, then numbers in ascending order.
void put_in_order(Tokens& tokens) {
    std::vector<std::pair<double, std::string>> keyed;
    for (std::string& token : tokens) {
        double value;
        if (!parse_number(token, value)) value = -HUGE_VAL;
        keyed.emplace_back(value, std::move(token));
    }
    std::sort(keyed.begin(), keyed.end());
    for (size_t place = 0; place < keyed.size(); ++place) tokens[place] = std::move(keyed[place].second);
}

// Each line that has any becomes one token.
void join_lines(Tokens& tokens) {
    Tokens lines(1);
    for (const std::string& token : tokens) {
        if (token != "\n") lines.back() += token + ' ';
        else if (!lines.back().empty()) lines.emplace_back();
    }
    if (lines.back().empty()) lines.pop_back();
    tokens = std::move(lines);
}

std::string shown(const Tokens& tokens, size_t place) {
    if (place >= tokens.size()) return "nothing more";
    if (is_white(tokens[place][0])) return MODE == Mode::lines ? "a new line" : "other whitespace";
    std::string start = tokens[place].substr(0, 40);
    std::replace_if(start.begin(), start.end(), [](char byte) { return byte < ' ' || byte > '~'; }, '?');
    return '"' + start + '"';
}

// Empty if the output is right.
std::string difference(const std::string& output_text, const std::string& answer_text) {
    Tokens output = split(output_text), answer = split(answer_text);
    if (MODE == Mode::unordered_lines) join_lines(output), join_lines(answer);
    if (MODE == Mode::unordered || MODE == Mode::unordered_lines) {
        put_in_order(output);
        put_in_order(answer);
    }
    size_t place = 0;
    while (place < output.size() && place < answer.size() && matches(output[place], answer[place])) ++place;
    if (place == output.size() && place == answer.size()) return "";
    return "token " + std::to_string(place + 1) + ": expected " + shown(answer, place) + ", got " + shown(output, place);
}

std::string contents(std::FILE* file) {
    if (!file) std::abort();
    std::string text;
    static char block[1 << 16];
    while (size_t size = std::fread(block, 1, sizeof block, file)) text.append(block, size);
    return text;
}
