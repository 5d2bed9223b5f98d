<office:document-content><table:table table:name="Omens">
<table:table-row><table:table-cell><text:p>d4</text:p></table:table-cell><table:table-cell table:number-columns-repeated="2"><text:p>Omen &amp;<text:s/>sign</text:p></table:table-cell></table:table-row>
<table:table-row><table:table-cell office:date-value="2026-01-02"/><table:table-cell table:number-rows-spanned="2" office:value="0.25"><office:annotation>Why</office:annotation></table:table-cell></table:table-row>
<table:table-row table:number-rows-repeated="1"><table:table-cell office:string-value="3-4"/><table:covered-table-cell/><table:table-cell table:formula="of:=1"/></table:table-row>
</table:table></office:document-content>
