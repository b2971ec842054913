// The only module that names the parser, which changes its interface often.
export type {
  Assignment,
  Command,
  ParameterExpansionPart,
  ParsedScript,
  Redirection,
  SyntaxNode,
  While,
  Word,
  WordPart,
} from 'unbash';
export { forEachChild, parse } from 'unbash';
