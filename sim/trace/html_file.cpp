#include "sim/trace/html_file.h"

#include <boost/beast/core/detail/base64.hpp>
#include <utility>

#include "trace/page.h"

namespace tilesim {

HtmlFile::HtmlFile(const std::filesystem::path& path) : file_(std::in_place, path) { *file_ << kPageOpening; }

void HtmlFile::put_text(std::string_view text) {
    for (size_t done = 0; done < text.size(); done += sizeof(uint32_t)) {
        uint32_t word = 0;
        text.copy(reinterpret_cast<char*>(&word), sizeof(word), done);
        put(word);
    }
}

void HtmlFile::flush() {
    flushed_ += used_;
    const size_t size = boost::beast::detail::base64::encode(encoded_.data(), chunk_.data(), std::exchange(used_, 0));
    if (file_) {
        *file_ << R"(<script type="text/plain">)" << std::string_view(encoded_.data(), size) << "</script>\n";
    }
}

void HtmlFile::commit() {
    flush();
    if (file_) {
        *file_ << "<script>\n\"use strict\";\n" << kPageScript << "</script>\n";
        file_->commit();
    }
}

}  // namespace tilesim
