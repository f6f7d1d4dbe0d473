# cmake -DFOLDER=... -DFILES=... -DOUTPUT=... -P embed_gallery.cmake writes the source file that defines gallery_files().

set(entries "")
foreach(path IN LISTS FILES)
    file(SIZE ${FOLDER}/${path} size)
    file(READ ${FOLDER}/${path} digits HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
    string(APPEND entries "        {\"${path}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"server/assets/gallery_files.hpp\"

std::span<const tumble::server::GalleryFile> tumble::server::gallery_files() {
    static constexpr GalleryFile files[] = {
${entries}    };
    return files;
}
")
