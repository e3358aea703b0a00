// The tokens of the languages that policies are embedded in, one mode for each.
//
// Only what tells strings from code and comments is exact. Every byte belongs to some token, and a string that is
// never closed runs to the end of its line or file, so that nothing is scanned twice. The bodies of here-documents and
// of YAML's block scalars depend on the text before them; host_tokens.cpp takes those out.
lexer grammar Host;

// In the order of HostToken::Kind.
tokens { NAME, NUMBER, STRING, HERE, MARK, NEWLINE }

fragment Name     : [a-zA-Z_] [a-zA-Z0-9_]*;
fragment Number   : [0-9] [0-9_]* ('.' [0-9]+)?;
fragment Rest     : ~[\n]*;
fragment Gap      : ([ \t\r\f] | '\\' '\r'? '\n')+;
fragment Operator : [-+*/%.=!<>|&:] '=' | '**' | '&&' | '||' | '<<' | '>>' | '=>' | '->';
fragment Single   : '\'' ('\\' '\r'? . | ~['\\\n])* '\''?;
fragment Double   : '"' ('\\' '\r'? . | ~["\\\n])* '"'?;
fragment Triple   : '"""' (('"' '"'?)? ('\\' . | ~["\\]))* '"""'?
                  | '\'\'\'' (('\'' '\''?)? ('\\' . | ~['\\]))* '\'\'\''?;
fragment LongDouble : '"' ('\\' . | ~["\\])* '"'?;

// Python, and R, whose strings and comments are alike.
PY_STRING  : ([rRbBuUfF] [rRbBfF]?)? (Triple | Single | Double) -> type(STRING);
PY_NAME    : Name -> type(NAME);
PY_NUMBER  : Number -> type(NUMBER);
PY_NEWLINE : '\n' -> type(NEWLINE);
PY_SKIP    : (Gap | '#' Rest) -> skip;
PY_MARK    : (Operator | '<-' | .) -> type(MARK);

// Also C++, Go, JavaScript and the like. A line that starts with `#` or `%` is for the preprocessor, or MATLAB's comment.
mode GROOVY;
GR_STRING  : (Triple | Single | Double | '`' ~[`]* '`'?) -> type(STRING);
GR_NAME    : Name -> type(NAME);
GR_NUMBER  : Number -> type(NUMBER);
GR_NEWLINE : '\n' -> type(NEWLINE);
GR_SKIP    : (Gap | '//' Rest | '#!' Rest | '\n' [ \t]* [#%] Rest | '/*' (~[*] | '*'+ ~[*/])* '*'* '/'?) -> skip;
GR_MARK    : (Operator | '~' [ ]* '/' ('\\' . | ~[/\\\n])* '/'? | .) -> type(MARK);

mode PERL;
fragment Slashed : ('\\' . | ~[/\\\n])* '/'?;
fragment Quoted  : '{' ('\\' . | '{' ~[{}]* '}' | ~[{}\\])* '}'? | '[' ('\\' . | ~[\]\\])* ']'?
                 | '(' ('\\' . | '(' ('(' ~[()]* ')' | ~[()])* ')' | ~[()\\])* ')'?
                 | '/' ('\\' . | ~[/\\])* '/'? | '|' ~[|]* '|'? | '!' ~[!]* '!'? | '~' ~[~]* '~'?;
PL_HERE    : '<<' '~'? (Name | [ ]* '"' ~["\n]* '"' | [ ]* '\'' ~['\n]* '\'') -> type(HERE);
PL_STRING  : (LongDouble | '\'' ('\\' . | ~['\\])* '\''? | 'q' 'q'? Quoted) -> type(STRING);
PL_PATTERN : (([=!] '~' | 'split') [ ]* '/' Slashed | ('m' | 'qr') '/' Slashed
             | ('s' | 'tr') '/' Slashed Slashed) -> type(MARK);
PL_NAME    : ([$@] '#'? Name | '$' [0-9#"'_] | Name) -> type(NAME);
PL_NUMBER  : Number -> type(NUMBER);
PL_POD     : '\n=' [a-z] Rest -> type(HERE);
PL_NEWLINE : '\n' -> type(NEWLINE);
PL_SKIP    : (Gap | '#' Rest) -> skip;
PL_MARK    : (Operator | .) -> type(MARK);

// A word of the shell, with all its quoted and substituted parts, is one STRING.
mode SHELL;
fragment Substitution : '$(' (~[()\n] | '(' (~[()\n] | '(' ~[()\n]* ')')* ')')* ')' | '${' ~[{}\n]* '}' | '`' ~[`\n]* '`';
fragment WordPart     : ~[ \t\r\n'"\\;&|<>()#] | '\\' ~[\r\n] | Substitution
                      | '\'' ~[']* ('\'' | EOF) | '"' ('\\' . | ~["\\])* ('"' | EOF);
SH_HERE    : '<<' '-'? [ \t]* ([a-zA-Z0-9_\\@!%+.-] | '"' ~["\n]* '"' | '\'' ~['\n]* '\'')+ -> type(HERE);
SH_MARK    : ([0-9&]? '>' [>&!|]? | '<<<' | ';;' | '&&' | '||') -> type(MARK);
SH_WORD    : WordPart (WordPart | '#')* -> type(STRING);
SH_NEWLINE : '\n' -> type(NEWLINE);
SH_SKIP    : (Gap | '#' Rest) -> skip;
SH_OTHER   : . -> type(MARK);

// A plain scalar of YAML is a NAME. It ends before `: ` and ` #`.
mode YAML;
fragment YamlString : LongDouble | '\'' (~['] | '\'\'')* '\''?;
fragment Visible    : ~[ \t\r\n];
fragment PlainPart  : ~[ \t\r\n:] | ':' Visible | [ \t]+ (~[ \t\r\n:#] | ':' Visible);
YA_HERE    : [|>] [-+0-9]* -> type(HERE);
YA_STRING  : YamlString -> type(STRING);
YA_SKIP    : ([ \t\r]+ | '#' Rest | '&' Name | '!' '!'? Name [ ]) -> skip;
// `&` starts an anchor and `!` a tag, except as the operators with which a later line of a scalar may start.
YA_PLAIN   : (~[ \t\r\n:#'"[{&!-] | '-' Visible | '{{' | '&&' | '!' Name? [(=]) PlainPart* -> type(NAME);
YA_NEWLINE : '\n' -> type(NEWLINE);
YA_MARK    : . -> type(MARK);

// Between YAML's brackets, and so all of JSON.
mode FLOW;
fragment FlowPart : ~[ \t\r\n:,[\]{}] | [ \t]+ ~[ \t\r\n:#,[\]{}];
FL_STRING  : YamlString -> type(STRING);
FL_SKIP    : ([ \t\r\n]+ | '#' Rest) -> skip;
FL_PLAIN   : ~[ \t\r\n:#'",[\]{}] FlowPart* -> type(NAME);
FL_MARK    : . -> type(MARK);

// A line of an INI file is a section (MARK), or a NAME and the STRING that starts at its `=` or `:`.
mode INI;
IN_SKIP    : ([ \t\r]+ | [#;] Rest) -> skip;
IN_SECTION : '[' Rest -> type(MARK);
IN_VALUE   : ('=' | ':' [ \t]) ('\\' '\r'? '\n' | ~[\n])* -> type(STRING);
IN_KEY     : ~[ \t\r\n=#;[] (~[\n=:] | ':' ~[ \t\n=])* -> type(NAME);
IN_NEWLINE : '\n' -> type(NEWLINE);
