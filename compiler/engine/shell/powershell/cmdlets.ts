import type { Program } from '../programs/program.ts';

export interface Cmdlet extends Program {
  aliases?: string;
  /** The parameters that unnamed arguments fill, in order; the last one repeats. */
  positional?: string;
}

export const COMMON_PARAMETERS =
  '-WhatIf -Confirm -Verbose -Debug -ErrorAction= -WarningAction= -ErrorVariable= -OutVariable= -InformationAction= -ProgressAction=';

export const PARAMETER_ALIASES: Record<string, string> = {
  '-ea': '-ErrorAction',
  '-wa': '-WarningAction',
  '-ev': '-ErrorVariable',
  '-wi': '-WhatIf',
  '-lp': '-LiteralPath',
  '-pspath': '-LiteralPath',
  '-args': '-ArgumentList',
};

/** A function, so that a bash command never builds the table. An ambiguous abbreviation takes the first parameter listed. */
export function cmdletTable(): Record<string, Cmdlet> {
  const items = (role: string, more = ''): Cmdlet => ({
    options: `-Path=${role} -LiteralPath=${role} -Recurse -Force -Filter= -Include= -Exclude= ${more}`.trim(),
    positional: '-Path',
    recursive: '-Recurse',
    idle: '-WhatIf',
  });
  const writer = { ...items('write', '-Value= -Encoding= -NoNewline'), positional: '-Path -Value' };
  const web = {
    options: '-Uri= -OutFile=write -InFile=read -Method= -Headers= -Body= -ContentType= -TimeoutSec= -UseBasicParsing',
    positional: '-Uri',
  };
  return {
    'Remove-Item': { aliases: 'rm ri del erase rd rmdir', ...items('remove') },
    'Get-Content': {
      aliases: 'cat gc type',
      ...items('read', '-TotalCount= -Head= -First= -Tail= -Last= -Encoding= -Raw'),
    },
    'Set-Content': { aliases: 'sc', ...writer },
    'Add-Content': { aliases: 'ac', ...writer },
    'Clear-Content': { aliases: 'clc', ...items('write') },
    'New-Item': { aliases: 'ni', ...items('write', '-ItemType= -Type= -Name= -Value=') },
    'Out-File': {
      ...items('write', '-FilePath=write -Encoding= -Append -InputObject= -Width='),
      positional: '-FilePath',
    },
    'Tee-Object': { aliases: 'tee', ...items('write', '-FilePath=write -Variable= -Append'), positional: '-FilePath' },
    'Import-Csv': items('read', '-Delimiter='),
    'Export-Csv': items('write', '-Delimiter='),
    'Format-Hex': items('read'),
    'Get-FileHash': items('read', '-Algorithm='),
    'Copy-Item': { aliases: 'cp copy cpi', ...items('copy', '-Destination=copy'), positional: '-Path -Destination' },
    'Move-Item': {
      aliases: 'mv move mi',
      ...items('move', '-Destination=move'),
      positional: '-Path -Destination',
      recursive: 'always',
    },
    'Rename-Item': {
      aliases: 'ren rni',
      ...items('move', '-NewName=move'),
      positional: '-Path -NewName',
      recursive: 'always',
    },
    'Compress-Archive': {
      ...items('read', '-DestinationPath=write'),
      positional: '-Path -DestinationPath',
      recursive: 'always',
    },
    'Expand-Archive': { ...items('read', '-DestinationPath=write'), positional: '-Path -DestinationPath' },
    'Select-String': {
      aliases: 'sls',
      ...items('read', '-Pattern= -Context= -Encoding='),
      positional: '-Pattern -Path',
    },
    'Get-ChildItem': {
      aliases: 'ls dir gci',
      ...items('', '-Depth= -File -Directory -Attributes='),
      positional: '-Path -Filter',
    },
    'Get-Item': { aliases: 'gi', ...items('') },
    'Resolve-Path': { aliases: 'rvpa', ...items('') },
    'Convert-Path': items(''),
    'Join-Path': { options: '-Path= -ChildPath= -Resolve', positional: '-Path -ChildPath' },
    'Split-Path': items('', '-Parent -Leaf'),
    'Get-Location': { aliases: 'pwd gl' },
    'Set-Location': { aliases: 'cd chdir sl', ...items('') },
    'Push-Location': { aliases: 'pushd', ...items('') },
    'Pop-Location': { aliases: 'popd' },
    'Write-Output': { aliases: 'echo write' },
    'Out-String': {},
    'Sort-Object': { aliases: 'sort' },
    'Select-Object': { aliases: 'select', options: '-ExpandProperty= -First= -Last= -Skip= -Index=' },
    'ForEach-Object': { aliases: '% foreach' },
    'Where-Object': { aliases: '? where' },
    'Invoke-Expression': { aliases: 'iex', options: '-Command=', positional: '-Command' },
    'Invoke-Command': { aliases: 'icm' },
    'Invoke-WebRequest': { aliases: 'iwr', ...web },
    'Invoke-RestMethod': { aliases: 'irm', ...web },
    'Start-Process': {
      aliases: 'start saps',
      options: '-FilePath= -ArgumentList= -WorkingDirectory= -Verb= -WindowStyle= -Wait -NoNewWindow -PassThru',
      positional: '-FilePath -ArgumentList',
    },
  };
}
