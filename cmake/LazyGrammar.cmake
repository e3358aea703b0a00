# Usage: cmake -DNAME=Grammar -DFILE=Grammar.cpp -P LazyGrammar.cmake
# Before 4.10, ANTLR's code builds its tables as the program starts, which doubles the start-up of a command that never
# uses them. This moves that work to the first use.
file(READ ${FILE} code)
set(eager "${NAME}::Initializer ${NAME}::_init;")
string(FIND "${code}" "${eager}" at)
if(NOT at EQUAL -1)
    string(REPLACE "${eager}" "" code "${code}")
    string(REPLACE "  _interpreter = new " "  static const Initializer tables;\n  _interpreter = new " code "${code}")
    file(WRITE ${FILE} "${code}")
endif()
